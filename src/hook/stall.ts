import { tryProcessInfo } from "../platform/processes.ts";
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
    let [commits, still, writer] = [-1, 0, undefined as number | undefined];
    const look = (): void => {
      const [before, now] = [writer, writer = store.lastWriter()];
      const moves = now !== undefined && ((before ?? now) !== now || tryProcessInfo(now)?.stopped === false);
      still = moves ? 0 : still + 1;
      if (still * LOOK_EVERY_MS >= STALLED_MS) return reject(new Error("the store is locked, and nobody gets through"));
      cancel = after(LOOK_EVERY_MS, look);
      if (moves) return;
      store.read((reader) => reader.commits).then((count) => {
        if (commits >= 0 && count > commits) still = 0;
        commits = Math.max(commits, count);
      }, () => {});
    };
    let cancel = after(LOOK_EVERY_MS, look);
    work.then(resolve, reject).finally(() => cancel());
  });
}
