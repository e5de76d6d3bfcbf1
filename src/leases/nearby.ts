// The part of the leases that a decision on some resources depends on. The rules give the same answers for that part as
// for the whole, since they follow only these steps:
//
// | From          | To                                         |
// | ------------- | ------------------------------------------ |
// | a resource    | the holds and queue entries that overlap   |
// | a hold        | the queue entries of its holder            |
// | a queue entry | its resources                              |
import type { Env } from "../platform/env.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { INDEX, type IndexKey, type Search, searchHolds } from "./hold_index.ts";
import { type Hold, holdsUp, type Leases, type QueueEntry } from "./lease.ts";
import { liveHolds, readQueue, sweepHolds, sweepNextHolds, sweepQueue, type Swept } from "./lease_store.ts";
import { isPathResource } from "./paths/name.ts";
import { prefixOf, spelledPrefix } from "./paths/prefix.ts";
import { ResolvedPaths } from "./paths/resolved.ts";
import { sameResource } from "./resource.ts";

const MAX_DANGLING = 50;

/** The leases near some resources. Deciding on them takes no look at the disk. */
export interface Nearby extends Required<Leases> {
  paths: ResolvedPaths;
}

/** The live holds and queue entries that a decision on `resources` depends on. */
export async function readLeasesNear(reader: Reader, resources: string[], env: Env): Promise<Nearby> {
  // The queue first: a waiter that is granted between the two reads is then seen twice instead of not at all.
  const { holds, queue, paths } = await gather(reader, resources, await readQueue(reader, env));
  return { holds: await liveHolds(reader, holds, env), queue, paths, overlaps: paths.overlaps };
}

/** Like {@link readLeasesNear}, and deletes what is no longer live there. */
export async function sweepLeasesNear(tx: Transaction, resources: string[], env: Env): Promise<Nearby & Swept> {
  const [lostElsewhere, wholeQueue] = await Promise.all([sweepNextHolds(tx, env), sweepQueue(tx, env)]);
  const { holds, queue, paths, dangling } = await gather(tx, resources, wholeQueue);
  for (const key of dangling.slice(0, MAX_DANGLING)) tx.delete(INDEX, key);
  const swept = await sweepHolds(tx, holds, env);
  return { ...swept, lost: [...lostElsewhere, ...swept.lost], queue, paths, overlaps: paths.overlaps };
}

/**
 * Those of `resources` that may overlap one of `others`, by their spellings alone. It misses a link that is newer than
 * a claim, so it serves only to spare work on notices.
 */
export function spelledNear(resources: string[], others: string[]): string[] {
  // A choice in braces may be a link to anywhere.
  const reach = (resource: string): string => resource.includes("{") ? "/" : spelledPrefix(resource);
  const prefixes = resources.some(isPathResource) ? others.filter(isPathResource).map(reach) : [];
  return resources.filter((resource) => {
    if (!isPathResource(resource)) return others.some((other) => sameResource(other, resource));
    const own = reach(resource);
    return prefixes.some((prefix) => prefix.startsWith(own) || own.startsWith(prefix));
  });
}

async function gather(
  reader: Reader,
  resources: string[],
  queue: QueueEntry[],
): Promise<{ holds: Hold[]; queue: QueueEntry[]; paths: ResolvedPaths; dangling: IndexKey[] }> {
  const paths = new ResolvedPaths(reader);
  const holds = new Map<number, Hold>();
  const entries = new Set<QueueEntry>();
  const searched = new Set<string>();
  const dangling: IndexKey[] = [];
  for (let next = [...new Set(resources)]; next.length > 0;) {
    for (const resource of next) searched.add(resource);
    if (next.some(isPathResource)) await paths.add([...next, ...queue.flatMap((entry) => entry.resources)]);
    const found = await searchHolds(reader, searchFor(next, paths));
    for (const hold of found.holds) holds.set(hold.id, hold);
    dangling.push(...found.dangling);
    for (const entry of queue.filter((each) => !entries.has(each))) {
      const isRival = entry.resources.some((wanted) => next.some((resource) => paths.overlaps(wanted, resource)));
      if (isRival || found.holds.some((hold) => holdsUp(entry, hold))) entries.add(entry);
    }
    next = [...new Set([...entries].flatMap((entry) => entry.resources))].filter((each) => !searched.has(each));
  }
  const inOrder = [...holds.values()].sort((a, b) => a.id - b.id);
  await paths.add(inOrder.map(({ resource }) => resource));
  return { holds: inOrder, queue: queue.filter((entry) => entries.has(entry)), paths, dangling };
}

function searchFor(resources: string[], paths: ResolvedPaths): Search {
  const prefixes = resources.filter(isPathResource).flatMap((resource) => {
    const [real, spelled] = [paths.filesOf(resource).map(({ base }) => prefixOf(base)), spelledPrefix(resource)];
    // A hold on this very resource is filed as it is spelled, wherever that leads by now.
    return real.some((prefix) => prefix.startsWith(spelled)) ? real : [...real, spelled];
  });
  return { resources: resources.filter((resource) => !isPathResource(resource)), prefixes };
}
