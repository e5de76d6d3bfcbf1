import { defineCommand } from "../definition.ts";
import { TEXT_WORDS } from "../text_input.ts";
import { POSTING_FLAGS, runPost } from "./posting.ts";

export default defineCommand({
  brief: "Leave a note for whoever works here next",
  details: "Each @name in it is also delivered to that agent, and @all to everybody in the workspace.",
  examples: ["muxbus thread post 'the fixtures need Postgres 16'", "git log -1 --format=%s | muxbus thread post -"],
  flags: POSTING_FLAGS,
  words: TEXT_WORDS,
  run: (cli, flags, words) => runPost(cli, { ...flags, kind: "note" }, words),
});
