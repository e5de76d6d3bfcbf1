import { threadJson } from "../../ops/threads/json.ts";
import { newThread } from "../../ops/threads/lifecycle.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Make a thread",
  examples: ["muxbus thread new billing --about 'the payments service'"],
  flags: { about: textFlag("TEXT", "What it is for"), json: JSON_FLAG },
  words: { name: "ID", brief: "Lowercase letters, digits and single hyphens", min: 1, max: 1 },
  async run(cli, flags, [id = ""]): Promise<void> {
    const thread = await newThread(cli.context, { id, about: flags.about });
    if (flags.json) cli.json(threadJson(thread));
    else cli.print(`created thread ${thread.id}`);
  },
});
