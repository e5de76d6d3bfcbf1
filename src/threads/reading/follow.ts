import { hasCode } from "../../platform/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Reader } from "../../store/table.ts";
import { type Bookmark, type Cursor, readAfter, type Unread } from "./cursors.ts";
import { type Selection, selectThreads } from "./selection.ts";
import type { Thread } from "../thread.ts";

const BATCH = 200;

/** Where following begins. */
export interface FollowStart {
  bookmarks: Bookmark[];
  /** Closed threads that have been quiet since then are left out until they are written to. */
  since: number;
  /** The cursor for a thread that has no bookmark, such as one that is reopened. */
  cursorIn(reader: Reader, thread: Thread): Cursor | Promise<Cursor>;
}

/** Yields the selected messages after the bookmarks as they are written, none missed and none twice. */
export async function* followThreads(
  store: Store,
  selection: Selection,
  { bookmarks, since, cursorIn }: FollowStart,
  signal?: AbortSignal,
): AsyncGenerator<Unread> {
  const listener = store.listen("threads");
  const cursors = new Map(bookmarks.map(({ thread, cursor }) => [thread.generation, cursor]));
  try {
    while (!signal?.aborted) {
      const unread = await store.read(async (reader) => {
        const { threads } = await selectThreads(reader, selection, since);
        const marks = await Promise.all(
          threads.map(async (thread) => ({
            thread,
            cursor: cursors.get(thread.generation) ?? await cursorIn(reader, thread),
          })),
        );
        return await readAfter(reader, marks, selection.kinds, BATCH);
      }).catch((error: unknown) => {
        if (!hasCode(error, "store_busy")) throw error;
      });
      for (const { thread, cursor } of unread?.bookmarks ?? []) cursors.set(thread.generation, cursor);
      if (unread?.messages.length) yield unread;
      if (!unread?.more) await listener.next(Infinity, signal);
    }
  } finally {
    listener.close();
  }
}
