import { requireCaller } from "../../agents/identity/identity.ts";
import { counted } from "../../platform/text.ts";
import { type Bookmark, cursorAtEnd, cursorAtTime, readAfter, readCursor, saveCursor } from "../../threads/cursors.ts";
import { followThreads, type Start } from "../../threads/follow.ts";
import { matching, MAX_SEARCHED, selectThreads } from "../../threads/selection.ts";
import type { Thread } from "../../threads/thread.ts";
import { CEILING } from "../../threads/window.ts";
import type { Cli } from "../cli.ts";
import type { Reading } from "./log.ts";
import { printMessages } from "./log_lines.ts";

/** `log --unread`. The cursor moves only after the messages are printed, and only past those that were. */
export async function printUnread(cli: Cli, reading: Reading, flags: { as?: string; follow: boolean }): Promise<void> {
  const { selection, bounds, style } = reading;
  const { store } = cli;
  const { name } = (await requireCaller(store, cli.env, flags.as)).identity;
  const since = store.now() - CEILING.since;
  const markRead = async (bookmarks: Bookmark[]): Promise<void> => {
    if (selection.pattern) return;
    await store.transact(async (tx) => {
      for (const bookmark of bookmarks) await saveCursor(tx, name, bookmark);
    });
  };
  const placeIn: Start["placeIn"] = (reader, thread) => readCursor(reader, name, thread);
  const unread = await store.read(async (reader) => {
    const { threads } = await selectThreads(reader, selection, since);
    const bookmarks = await Promise.all(
      threads.map(async (thread) => ({ thread, cursor: await placeIn(reader, thread) })),
    );
    return await readAfter(reader, bookmarks, selection.kinds, selection.pattern ? MAX_SEARCHED : bounds.limit);
  });
  const matches = matching(selection, unread.messages);
  const shown = flags.follow ? matches : matches.slice(0, bounds.limit);
  await printMessages(cli, shown, style, selection.pattern ? "nothing unread matches" : "nothing unread");
  if (matches.length > shown.length) {
    cli.notice(`showing the first ${shown.length} of ${counted(matches.length, "matching message")}`);
  }
  if (unread.messages.length > 0) await markRead(unread.bookmarks);
  if (selection.pattern) cli.notice("--grep hides messages, so none was marked as read");
  if (flags.follow) await follow(cli, reading, { bookmarks: unread.bookmarks, since, placeIn }, markRead);
  else if (unread.more > 0) {
    const next = selection.pattern ? "they were not searched" : "run this again, or raise --limit";
    cli.notice(`${counted(unread.more, "more unread message")}; ${next}`);
  }
}

/** `log --follow`, from the end of the threads as they were read. */
export async function followFrom(cli: Cli, reading: Reading, threads: Thread[]): Promise<void> {
  const bookmarks = await cli.store.read((reader) =>
    Promise.all(
      threads.map(async (thread) => ({ thread, cursor: await cursorAtEnd(reader, thread, reading.selection.kinds) })),
    )
  );
  const since = cli.store.now() - reading.bounds.since;
  await follow(cli, reading, { bookmarks, since, placeIn: () => cursorAtTime(since, reading.selection.kinds) });
}

async function follow(
  cli: Cli,
  { selection, style }: Reading,
  start: Start,
  onShown?: (bookmarks: Bookmark[]) => Promise<void>,
): Promise<void> {
  for await (const { messages, bookmarks } of followThreads(cli.store, selection, start)) {
    await printMessages(cli, matching(selection, messages), style);
    await onShown?.(bookmarks);
  }
}
