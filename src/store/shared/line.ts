import { sleep } from "../../platform/timers.ts";
import type { SharedDatabase } from "./shared_database.ts";

const LINE = "~line";
const LOOK_EVERY_MS = 10;
// A writer that stays first this long has died or stalled. Passing it is safe, since every commit is still checked.
const PATIENCE_MS = 2000;
// A second writer that has not passed the first by then has died too. A hook times out soon after, still in the line.
const LONG_PATIENCE_MS = 2400;

/**
 * Keeps a slow or distant host from losing every race for the head. A writer that has lost one stands in a line on the
 * server, and so does any that finds somebody there. Returns the function that leaves the line, or undefined after `ms`.
 */
export async function waitInLine(
  database: SharedDatabase,
  hasLost: boolean,
  ms: number,
): Promise<(() => Promise<void>) | undefined> {
  const deadline = performance.now() + ms;
  if (!hasLost && (await database.list({ prefix: [LINE], limit: 1 })).length === 0) return () => Promise.resolve();
  const id = crypto.randomUUID();
  const leave = (): Promise<void> => database.put({ key: [LINE, id] }).catch(() => {});
  let isFirst = false;
  try {
    await database.put({ key: [LINE, id], value: new Uint8Array() });
    isFirst = await moveUp(database, id, deadline);
    return isFirst ? leave : undefined;
  } finally {
    if (!isFirst) await leave();
  }
}

/** Returns whether the place `id` has come first, or been passed over, before the deadline. */
async function moveUp(database: SharedDatabase, id: string, deadline: number): Promise<boolean> {
  let first: { versionstamp: string; since: number } | undefined;
  while (performance.now() < deadline) {
    const line = (await database.list({ prefix: [LINE] })).sort((a, b) => a.versionstamp < b.versionstamp ? -1 : 1);
    const ahead = line.slice(0, Math.max(0, line.findIndex(({ key }) => key[1] === id)));
    if (!ahead[0]) return true;
    if (first?.versionstamp !== ahead[0].versionstamp) first = { ...ahead[0], since: performance.now() };
    const patience = ahead.length === 1 ? PATIENCE_MS : LONG_PATIENCE_MS;
    if (performance.now() - first.since > patience) await Promise.all(ahead.map(({ key }) => database.put({ key })));
    else await sleep(LOOK_EVERY_MS);
  }
  return false;
}
