import { threadJson } from "../../ops/threads/json.ts";
import { closeThread } from "../../ops/threads/lifecycle.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";

export default defineCommand({
  brief: "Close a thread: it stays readable and takes no more messages",
  details: "A workspace's thread closes by itself when the workspace has gone.",
  examples: ["muxbus thread close billing"],
  flags: { json: JSON_FLAG },
  words: { name: "ID", brief: "The thread", min: 1, max: 1, complete: "thread" },
  async run(cli, flags, [id = ""]): Promise<void> {
    const thread = await closeThread(cli.context, { id });
    if (flags.json) cli.json(threadJson(thread));
    else cli.print(`closed thread ${thread.id}`);
  },
});
