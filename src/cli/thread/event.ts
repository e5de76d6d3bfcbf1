import { defineCommand } from "../definition.ts";
import { durationFlag, textFlag } from "../flags.ts";
import { TEXT_WORDS } from "../text_input.ts";
import { POSTING_FLAGS, runPost } from "./posting.ts";

export default defineCommand({
  brief: "Record a change that makes what others know stale",
  details: "With --key it states a fact, which every new agent is told until it is replaced, withdrawn or expires.",
  examples: [
    "muxbus thread event 'renamed the users table to accounts'",
    "muxbus thread event --key deploys --ttl 2h 'deploys are frozen'",
  ],
  flags: {
    key: textFlag("KEY", "State a fact, in place of this thread's fact with that key", "fact"),
    ttl: durationFlag("How long the fact stands (else until it is replaced or withdrawn)"),
    ...POSTING_FLAGS,
  },
  words: TEXT_WORDS,
  run: (cli, flags, words) => runPost(cli, { ...flags, kind: "event" }, words),
});
