import { threadJson } from "../../ops/threads/json.ts";
import { reopenThread } from "../../ops/threads/lifecycle.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";

export default defineCommand({
  brief: "Open a closed thread again",
  examples: ["muxbus thread reopen billing"],
  flags: { json: JSON_FLAG },
  words: { name: "ID", brief: "The thread", min: 1, max: 1, complete: "thread" },
  async run(cli, flags, [id = ""]): Promise<void> {
    const thread = await reopenThread(cli.context, { id });
    if (flags.json) cli.json(threadJson(thread));
    else cli.print(`reopened thread ${thread.id}`);
  },
});
