import { resolveCaller } from "../../agents/identity/resolve.ts";
import { BusError } from "../../platform/errors.ts";
import { parsePattern } from "../../platform/pattern.ts";
import { counted } from "../../platform/text.ts";
import type { Reader } from "../../store/table.ts";
import {
  type Bookmark,
  type Cursor,
  cursorAtEnd,
  cursorAtTime,
  readAfter,
  readCursor,
  saveCursor,
} from "../../threads/reading/cursors.ts";
import { markEnded } from "../../threads/facts/marks.ts";
import { type FollowStart, followThreads } from "../../threads/reading/follow.ts";
import { type Message, parseKinds } from "../../threads/message.ts";
import { matching, MAX_SEARCHED, type Selection, selectThreads } from "../../threads/reading/selection.ts";
import type { Thread } from "../../threads/thread.ts";
import { type Bounds, CEILING, clampBounds, readWindow, windowNotice } from "../../threads/reading/window.ts";
import type { Context } from "../context.ts";
import { authorOf, destinationFor, type ThreadInput } from "./author.ts";
import { noteRead } from "./reader.ts";

/** Which messages to read. */
export interface LogInput extends ThreadInput {
  /** How far back, in milliseconds. */
  since?: number;
  limit?: number;
  kinds?: string[];
  /** A regular expression, as text or compiled. */
  grep?: string | Selection["pattern"];
  /** Read from the caller's cursor, and move it. */
  unread?: boolean;
  all?: boolean;
  /** Go on showing new messages, until `signal` aborts if there is one. */
  follow?: { signal?: AbortSignal };
  /** Shows messages, or `ifNone` if there are none. The cursor moves only after this has returned. */
  show?(messages: Message[], ifNone?: string): void | Promise<void>;
}

type Query = LogInput & { selection: Selection; bounds: Bounds };

/** Reads a thread, or all of them, oldest message first. Returns the first messages shown; warns of what it left out. */
export async function readLog(context: Context, input: LogInput): Promise<Message[]> {
  if (input.unread && input.since !== undefined) {
    throw new BusError("usage", "--unread and --since are mutually exclusive", { hint: "--unread skips nothing" });
  }
  if (input.all && input.thread) context.warn("--all reads every thread, so --thread changes nothing");
  const selection: Selection = {
    kinds: parseKinds(input.kinds ?? []),
    pattern: typeof input.grep === "string" ? parsePattern(input.grep, "im") : input.grep,
    destination: input.all
      ? undefined
      : await destinationFor(context, await resolveCaller(context, context.caller, input)),
  };
  const { bounds, notice } = clampBounds(input);
  if (notice) context.warn(notice);
  return await (input.unread ? readUnread : readRecent)(context, { ...input, selection, bounds });
}

async function readRecent(context: Context, query: Query): Promise<Message[]> {
  const { selection, bounds } = query;
  const searched = selection.pattern ? { ...bounds, limit: MAX_SEARCHED } : bounds;
  const { threads, window } = await context.store.read(async (reader) => {
    const { threads, elsewhere } = await selectThreads(reader, selection, reader.now - bounds.since);
    const window = await readWindow(reader, threads, selection.kinds, searched);
    return { threads, window: { ...window, older: window.older + elsewhere } };
  });
  const matches = await matching(selection, window.messages);
  const subject = selection.destination ? threads[0]?.id ?? "this workspace's thread" : "every thread";
  const empty = window.older === 0 && threads.every((thread) => !thread.lastAt);
  const ifNone = empty ? `${subject} is empty` : "no messages to show";
  const shown = await show(context, query, matches.slice(-bounds.limit), ifNone);
  if (threads.length === 0) context.warn("nothing was written from this workspace yet; --all reads every thread");
  if (matches.length > shown.length) {
    context.warn(`showing the last ${shown.length} of ${counted(matches.length, "matching message")}`);
  }
  const notice = windowNotice(window, bounds, selection.pattern ? "searched" : "showing");
  const left = window.recent + window.older - window.messages.length;
  if (notice) context.warn(notice, `${counted(left, "earlier message")} left out`);
  if (query.follow) await follow(context, query, await startAfter(context, query, threads));
  return shown;
}

/** The end of the threads as they were when they were read, so that following misses nothing written since. */
async function startAfter({ store }: Context, { selection, bounds }: Query, threads: Thread[]): Promise<FollowStart> {
  const bookmarks = await store.read((reader) =>
    Promise.all(threads.map(async (thread) => ({ thread, cursor: await cursorAtEnd(reader, thread, selection.kinds) })))
  );
  const since = store.now() - bounds.since;
  return { bookmarks, since, cursorIn: () => cursorAtTime(since, selection.kinds) };
}

async function readUnread(context: Context, query: Query): Promise<Message[]> {
  const { store } = context;
  const { selection, bounds } = query;
  const { name } = (await authorOf(context, query)).holder;
  const since = store.now() - CEILING.since;
  const cursorIn = (reader: Reader, thread: Thread): Promise<Cursor> => readCursor(reader, name, thread);
  const markRead = async (bookmarks: Bookmark[]): Promise<void> => {
    if (selection.pattern) return;
    await store.transact(async (tx) => {
      for (const bookmark of bookmarks) await saveCursor(tx, name, bookmark);
    });
  };
  const unread = await store.read(async (reader) => {
    const { threads } = await selectThreads(reader, selection, since);
    const bookmarks = await Promise.all(
      threads.map(async (thread) => ({ thread, cursor: await cursorIn(reader, thread) })),
    );
    return await readAfter(reader, bookmarks, selection.kinds, selection.pattern ? MAX_SEARCHED : bounds.limit);
  });
  const matches = await matching(selection, unread.messages);
  const ifNone = selection.pattern ? "nothing unread matches" : "nothing unread";
  const shown = await show(context, query, query.follow ? matches : matches.slice(0, bounds.limit), ifNone);
  if (matches.length > shown.length) {
    context.warn(`showing the first ${shown.length} of ${counted(matches.length, "matching message")}`);
  }
  if (unread.messages.length > 0) await markRead(unread.bookmarks);
  if (selection.pattern) context.warn("--grep hides messages, so none was marked as read");
  if (query.follow) await follow(context, query, { bookmarks: unread.bookmarks, since, cursorIn }, markRead);
  else if (unread.more > 0) {
    const next = selection.pattern ? "they were not searched" : "run this again, or raise --limit";
    context.warn(`${counted(unread.more, "more unread message")}; ${next}`);
  }
  return shown;
}

/** Shows messages with a mark on what no longer stands, and returns them so. */
async function show(context: Context, query: Query, messages: Message[], ifNone?: string): Promise<Message[]> {
  const marked = await context.store.read((reader) => markEnded(reader, messages));
  await noteRead(context, query.as, marked);
  await query.show?.(marked, ifNone);
  return marked;
}

async function follow(
  context: Context,
  query: Query,
  start: FollowStart,
  onShown?: (bookmarks: Bookmark[]) => Promise<void>,
): Promise<void> {
  const { store } = context;
  for await (const { messages, bookmarks } of followThreads(store, query.selection, start, query.follow?.signal)) {
    await show(context, query, await matching(query.selection, messages));
    await onShown?.(bookmarks);
  }
}
