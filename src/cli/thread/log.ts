import { readLog } from "../../ops/threads/log.ts";
import { KINDS } from "../../threads/message.ts";
import { defineCommand } from "../definition.ts";
import {
  AS_FLAG,
  durationFlag,
  integerFlag,
  JSON_FLAG,
  listFlag,
  switchFlag,
  textFlag,
  THREAD_FLAG,
} from "../flags.ts";
import { printMessages } from "./log_lines.ts";

export default defineCommand({
  brief: "Read a thread, oldest message first",
  details: "A line on stderr says what was left out.",
  examples: [
    "muxbus thread log",
    "muxbus thread log --unread",
    "muxbus thread log --all --since 7d --grep 'schema|migration'",
  ],
  flags: {
    since: durationFlag("How far back to read (default 24h, at most 7d)"),
    limit: integerFlag("How many messages (default 50, at most 200)"),
    kind: listFlag("KINDS", `Only these, between commas: ${KINDS.join(", ")}`, "kind"),
    grep: textFlag("REGEX", "Only messages whose text, resource or author matches, in any letter case"),
    unread: switchFlag("The oldest messages that --unread has not shown you yet"),
    follow: switchFlag("Then print new messages as they come; with --json, one object a line"),
    thread: THREAD_FLAG,
    all: switchFlag("Read every thread"),
    as: AS_FLAG,
    json: JSON_FLAG,
  },
  async run(cli, { kind, follow, json, ...query }): Promise<void> {
    const style = { json, lines: follow, threads: query.all };
    await readLog(cli.context, {
      ...query,
      kinds: kind,
      // With no signal, Ctrl-C ends the process as usual.
      follow: follow ? {} : undefined,
      show: (messages, ifNone) => printMessages(cli, messages, style, ifNone),
    });
  },
});
