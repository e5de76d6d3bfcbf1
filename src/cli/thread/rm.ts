import { removeThread } from "../../ops/threads/lifecycle.ts";
import { counted } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag } from "../flags.ts";

export default defineCommand({
  brief: "Delete a thread",
  details: "A thread in which a live lease was claimed is never deleted, and neither is global.",
  examples: ["muxbus thread rm billing --force"],
  flags: { force: switchFlag("Delete it even if it holds messages"), json: JSON_FLAG },
  words: { name: "ID", brief: "The thread", min: 1, max: 1, complete: "thread" },
  async run(cli, { force, json }, [id = ""]): Promise<void> {
    const count = await removeThread(cli.context, { id, force });
    if (json) cli.json({ ID: id, Messages: count });
    else cli.print(`removed thread ${id} and the ${counted(count, "message")} in it`);
  },
});
