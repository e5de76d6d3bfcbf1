import { sleep } from "../../platform/timers.ts";
import type { SharedDatabase } from "./shared_database.ts";

const LINE = "~line";
const LOOK_EVERY_MS = 10;
// Whoever stays first for this long has died or stalled. Passing it is safe: only the head's check decides a commit.
const PATIENCE_MS = 2000;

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
  await database.put({ key: [LINE, id], value: new Uint8Array() });
  let ahead: { versionstamp: string; since: number } | undefined;
  while (performance.now() < deadline) {
    const line = await database.list({ prefix: [LINE] });
    const first = line.sort((a, b) => a.versionstamp < b.versionstamp ? -1 : 1)[0];
    if (!first || first.key[1] === id || !line.some(({ key }) => key[1] === id)) return leave;
    if (ahead?.versionstamp !== first.versionstamp) ahead = { ...first, since: performance.now() };
    if (performance.now() - ahead.since > PATIENCE_MS) await database.put({ key: first.key });
    else await sleep(LOOK_EVERY_MS);
  }
  await leave();
  return undefined;
}
