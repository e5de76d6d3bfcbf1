import { tryProcessInfo } from "../platform/process/processes.ts";
import { after } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";

const STALLED_MS = 3000;
const LOOK_EVERY_MS = 500;

/**
 * Waits for `work` while others commit, their turns go round, or the one whose turn it is runs. A long queue on a busy
 * machine is worth the wait, and a stopped writer is not.
 */
export function unlessStalled<T>(store: Store, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    let stillMs = 0;
    const writersMove = watchWriters(store);
    const countCommits = watchCommits(store, () => stillMs = 0);
    const look = (): void => {
      stillMs = writersMove() ? 0 : stillMs + LOOK_EVERY_MS;
      if (stillMs >= STALLED_MS) return reject(new Error("the store is locked, and nobody gets through"));
      cancel = after(LOOK_EVERY_MS, look);
      // A read would add to the load of a queue that is known to move.
      if (stillMs > 0) countCommits();
    };
    let cancel = after(LOOK_EVERY_MS, look);
    work.then(resolve, reject).finally(() => cancel());
  });
}

/** Each call tells whether the turn has passed on since the one before, or is with a process that is not stopped. */
function watchWriters(store: Store): () => boolean {
  let last: number | undefined;
  return () => {
    const before = last;
    last = store.lastWriter();
    if (last === undefined) return false;
    const passedOn = before !== undefined && before !== last;
    return passedOn || tryProcessInfo(last)?.stopped === false;
  };
}

/** Each call starts a read, which calls `onMore` if it finds more commits than those before it. */
function watchCommits(store: Store, onMore: () => void): () => void {
  let most: number | undefined;
  const compare = (count: number): void => {
    if (most !== undefined && count > most) onMore();
    most = Math.max(most ?? 0, count);
  };
  return () => void store.read((reader) => reader.commits).then(compare, () => {});
}
