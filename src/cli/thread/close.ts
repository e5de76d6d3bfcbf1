import { readHolds } from "../../leases/lease_store.ts";
import { closeThread } from "../../threads/lifecycle.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { threadJson } from "./json.ts";

export default defineCommand({
  brief: "Close a thread: it stays readable and takes no more messages",
  details: "A workspace's thread closes by itself when the workspace has gone.",
  examples: ["muxbus thread close billing"],
  flags: { json: JSON_FLAG },
  words: { name: "ID", brief: "The thread", min: 1, max: 1, complete: "thread" },
  async run(cli, flags, [id = ""]): Promise<void> {
    const thread = await cli.store.transact(async (tx) => await closeThread(tx, id, await readHolds(tx, cli.env)));
    if (flags.json) cli.json(threadJson(thread));
    else cli.print(`closed thread ${id}`);
  },
});
