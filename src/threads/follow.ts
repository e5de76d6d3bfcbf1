import { hasCode } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import { type Bookmark, readAfter, type Unread } from "./cursors.ts";
import { type Selection, selectThreads } from "./selection.ts";

const BATCH = 200;

/** Yields the selected messages after the bookmarks as they are written, none missed and none twice, for ever. */
export async function* followThreads(
  store: Store,
  selection: Selection,
  { bookmarks, since }: { bookmarks: Bookmark[]; since: number },
): AsyncGenerator<Unread> {
  const listener = store.listen("threads");
  const cursors = new Map(bookmarks.map(({ thread, cursor }) => [thread.generation, cursor]));
  try {
    while (true) {
      const unread = await store.read(async (reader) => {
        const { threads } = await selectThreads(reader, selection, since);
        const marks = threads.map((thread) => ({ thread, cursor: cursors.get(thread.generation) ?? {} }));
        return await readAfter(reader, marks, selection.kinds, BATCH);
      }).catch((error: unknown) => {
        if (!hasCode(error, "store_busy")) throw error;
      });
      for (const { thread, cursor } of unread?.bookmarks ?? []) cursors.set(thread.generation, cursor);
      if (unread?.messages.length) yield unread;
      if (!unread?.more) await listener.next();
    }
  } finally {
    listener.close();
  }
}
