import { BusError } from "../../platform/errors.ts";
import { allThreads } from "../../threads/catalog.ts";
import { findDestination, threadToRead } from "../../threads/destination.ts";
import { KINDS, parseKinds } from "../../threads/message.ts";
import { clampBounds, readWindow, windowNotice } from "../../threads/window.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, integerFlag, JSON_FLAG, listFlag, switchFlag, THREAD_FLAG } from "../flags.ts";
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
    if (flags.all && flags.thread) {
      throw new BusError("conflicting_flags", "--all and --thread are mutually exclusive", { hint: "drop one" });
    }
    const kinds = parseKinds(flags.kind ?? []);
    const { bounds, notice: clamped } = clampBounds(flags);
    const destination = flags.all ? undefined : await findDestination(cli.env, flags.thread);
    const { threads, window } = await cli.store.read(async (reader) => {
      const threads = destination ? [await threadToRead(reader, destination)] : await allThreads(reader);
      return { threads, window: await readWindow(reader, threads, kinds, bounds) };
    });
    const subject = flags.all ? "every thread" : threads[0]!.id;
    if (flags.json) cli.json(window.messages.map(messageJson));
    else if (window.messages.length > 0) cli.print(await formatLog(cli.paint, window.messages, { threads: flags.all }));
    else cli.print(threads.some((thread) => thread.lastAt) ? "no messages to show" : `${subject} is empty`);
    for (const notice of [clamped, windowNotice(window, bounds)]) if (notice) cli.notice(notice);
  },
});
