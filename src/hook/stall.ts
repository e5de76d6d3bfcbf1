import { tryProcessInfo } from "../platform/process/processes.ts";
import { after } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";

const STALLED_MS = 3000;
const CHECK_EVERY_MS = 500;
const ENDED = new Error("the work has ended");

/**
 * Runs `work`, and aborts its signal when the store stalls: nobody commits, the writers' lock stays where it is, and its
 * holder does not run. A long queue on a busy machine is worth the wait, and a stopped writer is not.
 */
export async function unlessStalled<T>(store: Store, work: (stalled: AbortSignal) => Promise<T>): Promise<T> {
  const over = new AbortController();
  let stillMs = 0;
  const writersMove = watchWriters(store);
  const countCommits = watchCommits(store.withSignal(over.signal), () => stillMs = 0);
  const check = (): void => {
    stillMs = writersMove() ? 0 : stillMs + CHECK_EVERY_MS;
    if (stillMs >= STALLED_MS) return over.abort(new Error("the store is locked, and nobody gets through"));
    cancel = after(CHECK_EVERY_MS, check);
    // A read would add to the load of a queue that is known to move.
    if (stillMs > 0) countCommits();
  };
  let cancel = after(CHECK_EVERY_MS, check);
  try {
    return await work(over.signal);
  } finally {
    cancel();
    over.abort(ENDED);
  }
}

/** Each call tells whether the lock has passed on since the last call, or is with a process that is not stopped. */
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
