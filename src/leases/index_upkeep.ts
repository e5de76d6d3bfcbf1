// What the index of holds cannot see when a hold is written: the writes of earlier releases, and later links.
import { withSlowWork } from "../store/outside_lock.ts";
import type { Store } from "../store/store.ts";
import { values } from "../store/table.ts";
import {
  HOLDS,
  holdsAfter,
  INDEX,
  indexedUpTo,
  indexHold,
  indexLinks,
  linkEntries,
  markIndexed,
  newestHoldId,
} from "./hold_index.ts";
import type { Hold } from "./lease.ts";
import { filesOfClaim } from "./paths/file_set.ts";
import { isPathResource } from "./paths/name.ts";
import { ResolvedPaths } from "./paths/resolved.ts";

const BATCH = 100;

/** The last hold whose links each store's owner has followed. */
const lastFollowed = new WeakMap<Store, number>();

/** Files the holds that earlier releases have written. */
export async function indexOlderHolds(store: Store): Promise<void> {
  for (let isDone = false; !isDone;) {
    isDone = await withSlowWork(store).transact(async (tx) => {
      const holds = await holdsAfter(tx, indexedUpTo(tx), BATCH);
      const paths = new ResolvedPaths(tx);
      await paths.add(holds.map(({ resource }) => resource));
      for (const hold of holds) {
        indexHold(tx, hold);
        indexLinks(tx, hold, paths.filesOf(hold.resource));
      }
      markIndexed(tx, holds.length < BATCH ? newestHoldId(tx) : holds.at(-1)!.id);
      return holds.length < BATCH;
    });
  }
}

/** Looks up the next few of `holds` on the disk, and files those that a new link leads elsewhere. */
export async function followNewLinks(store: Store, holds: Hold[]): Promise<void> {
  const claims = holds.filter(({ resource }) => isPathResource(resource));
  const next = Math.max(0, claims.findIndex(({ id }) => id > (lastFollowed.get(store) ?? 0)));
  const batch = [...claims.slice(next), ...claims.slice(0, next)].slice(0, BATCH);
  lastFollowed.set(store, batch.at(-1)?.id ?? 0);
  const needed = batch.flatMap((hold) => linkEntries(hold, filesOfClaim(hold.resource)));
  if (needed.length === 0) return;
  const present = await store.read((reader) => Promise.all(needed.map((key) => reader.get(INDEX, key))));
  if (!present.every(Boolean)) await store.transact((tx) => needed.forEach((key) => tx.set(INDEX, key, true)));
}

/** Deletes some of the entries whose holds are gone. */
export async function sweepIndex(store: Store): Promise<void> {
  const dangling = await store.read(async (reader) => {
    const entries = await reader.list(INDEX);
    const ids = new Set((await values(reader, HOLDS)).map(({ id }) => id));
    return entries.filter(({ key }) => !ids.has(key[1])).slice(0, 5 * BATCH);
  });
  if (dangling.length === 0) return;
  // That read may have seen a new hold's entry without the hold, and a hold with no entry keeps nobody out.
  await store.transact(async (tx) => {
    for (const { key } of dangling) if (!await tx.get(HOLDS, [key[1]])) tx.delete(INDEX, key);
  });
}
