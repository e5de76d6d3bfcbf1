import { reopenThread } from "../../threads/lifecycle.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { threadJson } from "./json.ts";

export default defineCommand({
  brief: "Open a closed thread again",
  examples: ["muxbus thread reopen billing"],
  flags: { json: JSON_FLAG },
  words: { name: "ID", brief: "The thread", min: 1, max: 1, complete: "thread" },
  async run(cli, flags, [id = ""]): Promise<void> {
    const thread = await cli.store.transact((tx) => reopenThread(tx, id));
    if (flags.json) cli.json(threadJson(thread));
    else cli.print(`reopened thread ${id}`);
  },
});
