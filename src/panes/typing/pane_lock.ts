import { FileLock } from "../../platform/file_lock.ts";
import { paneKey, type PaneRef } from "../pane.ts";

// Senders in one process share a lock, so that they queue in order and only the first occupies a thread by waiting.
const inUse = new Map<string, { lock: FileLock; users: number }>();

/** Runs `work` as the only sender to `pane`. Undefined if the turn did not come within `waitMs`. */
export async function withPaneLock<T>(
  pane: PaneRef,
  { directory, waitMs }: { directory: string; waitMs: number },
  work: () => Promise<T>,
): Promise<T | undefined> {
  // A sender that knows the pane's instance and one that does not must meet at the same lock.
  const path = `${directory}/pane-${fingerprint(paneKey({ ...pane, instance: "" }))}.lock`;
  Deno.mkdirSync(directory, { recursive: true, mode: 0o700 });
  const entry = inUse.get(path) ?? { lock: new FileLock(path), users: 0 };
  inUse.set(path, entry);
  entry.users++;
  const leave = (): void => {
    if (--entry.users > 0) return;
    inUse.delete(path);
    entry.lock.close();
  };
  let gaveUp = false;
  try {
    const release = await entry.lock.acquire(waitMs);
    gaveUp = !release;
    return release && await work().finally(release);
  } finally {
    // A request that was given up still has its thread, so later ones must queue behind it and not take another.
    if (gaveUp) void entry.lock.settled().then(leave);
    else leave();
  }
}

// Two panes with one fingerprint would only take turns needlessly.
function fingerprint(text: string): string {
  return Array.from(text).reduce((hash, char) => (Math.imul(hash, 31) + char.charCodeAt(0)) >>> 0, 0).toString(16);
}
