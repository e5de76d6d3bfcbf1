import type { Reader, Table, Transaction } from "../../store/table.ts";
import type { Kind, Message } from "../message.ts";
import { byPosition, readMessages } from "../messages.ts";
import type { Thread } from "../thread.ts";

/** The last message of each kind that was shown. With one per kind, reading some kinds never skips the others. */
export type Cursor = Partial<Record<Kind, Pick<Message, "at" | "seq" | "ordinal">>>;

/** A thread with somebody's cursor in it. */
export interface Bookmark {
  thread: Thread;
  cursor: Cursor;
}

/** The oldest messages after some bookmarks. */
export interface Unread {
  messages: Message[];
  /** How many come after them. */
  more: number;
  /** The bookmarks just past `messages`. */
  bookmarks: Bookmark[];
}

const MAX_PASSED = 100_000;

/** Each reader's cursor in each thread. */
export const CURSORS: Table<[generation: number, reader: string], Cursor> = { name: "cursor" };

/** How far somebody has read a thread. */
export async function readCursor(reader: Reader, name: string, thread: Thread): Promise<Cursor> {
  return await reader.get(CURSORS, [thread.generation, name]) ?? {};
}

/** Moves somebody's cursor forward to a bookmark. It never moves back. */
export async function saveCursor(tx: Transaction, name: string, { thread, cursor }: Bookmark): Promise<void> {
  const stored = await readCursor(tx, name, thread);
  const ahead = Object.entries(cursor).filter(([kind, { ordinal }]) => ordinal > (stored[kind as Kind]?.ordinal ?? 0));
  if (ahead.length > 0) tx.set(CURSORS, [thread.generation, name], { ...stored, ...Object.fromEntries(ahead) });
}

/** Deletes up to `limit` cursors of a generation that no thread uses any more. Returns how many. */
export async function deleteCursors(tx: Transaction, generation: number, limit: number): Promise<number> {
  const entries = await tx.list(CURSORS, { prefix: [generation], limit });
  for (const { key } of entries) tx.delete(CURSORS, key);
  return entries.length;
}

/** The cursor of somebody who has read all of a thread as it is now. */
export async function cursorAtEnd(reader: Reader, thread: Thread, kinds: Kind[]): Promise<Cursor> {
  const last = await Promise.all(kinds.map(async (kind) => {
    // Messages that came since the thread was read are left out of the result, so the limit grows until the read gets past them.
    for (let limit = 20; thread.ordinals[kind] && limit < MAX_PASSED; limit *= 10) {
      const [message] = await readMessages(reader, thread, kind, { from: [0, 0], limit, reverse: true });
      if (message) return message;
    }
    return [];
  }));
  return advance({}, last.flat());
}

/** The cursor of somebody who has read all that was written before `at`. */
export function cursorAtTime(at: number, kinds: Kind[]): Cursor {
  return Object.fromEntries(kinds.map((kind) => [kind, { at, seq: -1, ordinal: 0 }]));
}

/** Reads up to `limit` of the oldest messages after the bookmarks. */
export async function readAfter(reader: Reader, bookmarks: Bookmark[], kinds: Kind[], limit: number): Promise<Unread> {
  let count = 0;
  const ranges = await Promise.all(bookmarks.flatMap(({ thread, cursor }) =>
    kinds.map(async (kind) => {
      const { at = 0, seq = -1, ordinal = 0 } = cursor[kind] ?? {};
      const last = thread.ordinals[kind] ?? 0;
      const messages = last > ordinal ? await readMessages(reader, thread, kind, { from: [at, seq + 1], limit }) : [];
      if (messages[0]) count += last - messages[0].ordinal + 1;
      return messages;
    })
  ));
  const messages = ranges.flat().sort(byPosition).slice(0, limit);
  return {
    messages,
    more: count - messages.length,
    bookmarks: bookmarks.map(({ thread, cursor }) => ({
      thread,
      cursor: advance(cursor, messages.filter((message) => message.thread === thread.id)),
    })),
  };
}

function advance(cursor: Cursor, messages: Message[]): Cursor {
  return {
    ...cursor,
    ...Object.fromEntries(messages.map(({ kind, at, seq, ordinal }) => [kind, { at, seq, ordinal }])),
  };
}
