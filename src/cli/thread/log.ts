import { BusError } from "../../platform/errors.ts";
import { parsePattern } from "../../platform/pattern.ts";
import { counted } from "../../platform/text.ts";
import { KINDS, parseKinds } from "../../threads/message.ts";
import { matching, MAX_SEARCHED, type Selection, selectThreads } from "../../threads/selection.ts";
import type { Thread } from "../../threads/thread.ts";
import { type Bounds, clampBounds, readWindow, windowNotice } from "../../threads/window.ts";
import type { Cli } from "../cli.ts";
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
import { destinationFor } from "./destination.ts";
import { type LogStyle, printMessages } from "./log_lines.ts";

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
  async run(cli, flags): Promise<void> {
    if (flags.unread && flags.since !== undefined) {
      throw new BusError("usage", "--unread and --since are mutually exclusive", { hint: "--unread skips nothing" });
    }
    if (flags.all && flags.thread) cli.notice("--all reads every thread, so --thread changes nothing");
    const selection: Selection = {
      kinds: parseKinds(flags.kind ?? []),
      pattern: flags.grep === undefined ? undefined : parsePattern(flags.grep, "im"),
      destination: flags.all ? undefined : await destinationFor(cli, flags.thread),
    };
    const { bounds, notice } = clampBounds(flags);
    if (notice) cli.notice(notice);
    const reading = { selection, bounds, style: { json: flags.json, lines: flags.follow, threads: flags.all } };
    if (flags.unread) return await (await import("./log_stream.ts")).printUnread(cli, reading, flags);
    const threads = await printWindow(cli, reading);
    if (flags.follow) await (await import("./log_stream.ts")).followFrom(cli, reading, threads);
  },
});

/** What to read, and how to show it. */
export interface Reading {
  selection: Selection;
  bounds: Bounds;
  style: LogStyle;
}

/** Prints the read window. Returns the threads as they were when it was read. */
async function printWindow(cli: Cli, { selection, bounds, style }: Reading): Promise<Thread[]> {
  const read = selection.pattern ? { ...bounds, limit: MAX_SEARCHED } : bounds;
  const { threads, window } = await cli.store.read(async (reader) => {
    const { threads, elsewhere } = await selectThreads(reader, selection, reader.now - bounds.since);
    const window = await readWindow(reader, threads, selection.kinds, read);
    return { threads, window: { ...window, older: window.older + elsewhere } };
  });
  const matches = matching(selection, window.messages);
  const subject = selection.destination ? threads[0]?.id ?? "this workspace's thread" : "every thread";
  const empty = window.older === 0 && threads.every((thread) => !thread.lastAt);
  await printMessages(cli, matches.slice(-bounds.limit), style, empty ? `${subject} is empty` : "no messages to show");
  if (threads.length === 0) cli.notice("nothing was written from this workspace yet; --all reads every thread");
  if (matches.length > bounds.limit) {
    cli.notice(`showing the last ${bounds.limit} of ${counted(matches.length, "matching message")}`);
  }
  const notice = windowNotice(window, bounds);
  if (notice) cli.notice(selection.pattern ? notice.replace(/^showing/, "searched") : notice);
  return threads;
}
