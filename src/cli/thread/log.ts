import { threadsActiveSince } from "../../threads/catalog.ts";
import { threadToRead } from "../../threads/destination.ts";
import { KINDS, parseKinds } from "../../threads/message.ts";
import { clampBounds, readWindow, windowNotice } from "../../threads/window.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, integerFlag, JSON_FLAG, listFlag, switchFlag, THREAD_FLAG } from "../flags.ts";
import { destinationFor } from "./destination.ts";
import { messageJson } from "./json.ts";
import { formatLog } from "./log_lines.ts";

export default defineCommand({
  brief: "Read a thread, oldest message first",
  details: "A line on stderr says what the window left out.",
  examples: ["muxbus thread log", "muxbus thread log --since 7d --kind event --all"],
  flags: {
    since: durationFlag("How far back to read (default 24h, at most 7d)"),
    limit: integerFlag("How many messages (default 50, at most 200)"),
    kind: listFlag("KINDS", `Only these, between commas: ${KINDS.join(", ")}`, "kind"),
    thread: THREAD_FLAG,
    all: switchFlag("Read every thread"),
    json: JSON_FLAG,
  },
  async run(cli, flags): Promise<void> {
    if (flags.all && flags.thread) cli.notice("--all reads every thread, so --thread changes nothing");
    const kinds = parseKinds(flags.kind ?? []);
    const { bounds, notice: clamped } = clampBounds(flags);
    const destination = flags.all ? undefined : await destinationFor(cli, flags.thread);
    const { threads, window } = await cli.store.read(async (reader) => {
      const { threads, elsewhere } = destination
        ? { threads: [await threadToRead(reader, destination) ?? []].flat(), elsewhere: 0 }
        : await threadsActiveSince(reader, reader.now - bounds.since, kinds);
      const window = await readWindow(reader, threads, kinds, bounds);
      return { threads, window: { ...window, older: window.older + elsewhere } };
    });
    const subject = flags.all ? "every thread" : threads[0]?.id ?? "this workspace's thread";
    if (flags.json) cli.json(window.messages.map(messageJson));
    else if (window.messages.length > 0) cli.print(await formatLog(cli.paint, window.messages, { threads: flags.all }));
    else {cli.print(
        window.older > 0 || threads.some((thread) => thread.lastAt) ? "no messages to show" : `${subject} is empty`,
      );}
    if (threads.length === 0) cli.notice("nothing was written from this workspace yet; --all reads every thread");
    for (const notice of [clamped, windowNotice(window, bounds)]) if (notice) cli.notice(notice);
  },
});
