import { likelyAuthor } from "./attribution.ts";
import { directoryChangedAt, isWithin, type Look } from "./disk.ts";
import { isHeldBy } from "./herd.ts";
import { areaOf, type Observer, type Pass } from "./pass.ts";
import {
  addChange,
  type Author,
  caughtUp,
  type Change,
  type FileRecord,
  FILES,
  latest,
  setSighting,
  type Sighting,
} from "./record/file.ts";
import { post } from "./record/inbox.ts";
import { sightingOf } from "./record/tracked_agent.ts";
import { watch } from "./record/watch_list.ts";

/** How to look at a file. */
export interface ObserveOptions {
  /** Read the file whatever its stamp says, because a denial rests on the answer. */
  thorough?: boolean;
  /** A change that is found is this agent's for certain. */
  by?: Author;
}

/** Looks at a file, and brings its record up to date. A file with no record gets one, which is not stored yet. */
export async function observe(observer: Observer, path: string, options: ObserveOptions = {}): Promise<FileRecord> {
  const { draft, disk, now } = observer;
  const record = await draft.get(FILES, [path]);
  const known = record && !options.thorough ? { stamp: record.stamp, version: latest(record).version } : undefined;
  const look = await disk.look(path, known);
  const { version, stamp } = look;
  if (!record) return { stamp, changes: [{ n: 1, version, at: look.modifiedAt ?? now }], sightings: {} };
  if (version === latest(record).version && stamp === record.stamp) return record;
  if (version !== latest(record).version) {
    const at = timeOfChange(path, look, record);
    const by = options.by ?? await likelyAuthor(observer, { path, record }, at);
    await recordChange(observer, { path, record }, { version, at, by, certain: options.by && true });
  }
  record.stamp = stamp;
  draft.set(FILES, [path], record);
  return record;
}

/** As {@link observe}, but once the commit is full, a file that has a record is taken as that has it. */
export async function observeIfRoom(observer: Observer, path: string): Promise<FileRecord> {
  const { draft } = observer;
  return (draft.isFull && await draft.get(FILES, [path])) || await observe(observer, path);
}

/** Adds a change to a record, and leaves word for those who have sighted the file or hold it. */
export async function recordChange(
  observer: Observer,
  { path, record }: { path: string; record: FileRecord },
  change: Omit<Change, "n">,
): Promise<void> {
  await addHolders(observer, path, record);
  addChange(record, change);
  for (const [key, stored] of Object.entries(record.sightings)) {
    const sighting = record.sightings[key] = caughtUp(record, Number(key), stored);
    if (sighting.n === latest(record).n || sighting.stale) continue;
    if (await post(observer.draft, Number(key), "paths", path)) sighting.stale = "due";
  }
}

/** Stores that the calling agent knows a file as of the change `seen`, and has it watch the file. */
export async function sight(
  pass: Pass,
  { path, record }: { path: string; record: FileRecord },
  seen: Pick<Sighting, "n" | "version" | "how" | "blind" | "stale">,
): Promise<void> {
  const { draft, me, now } = pass;
  const page = await watch(draft, me, { path, stamp: record.stamp, page: sightingOf(record, me)?.page });
  const outside = !isWithin(path, areaOf(pass)) || undefined;
  const { n, version, how, blind, stale } = seen;
  const sighting = caughtUp(record, me.key, { n, version, how, blind, stale, at: now, page, outside });
  if (sighting.n < latest(record).n && !sighting.stale && await post(draft, me.key, "paths", path)) {
    sighting.stale = "due";
  }
  setSighting(record, me.key, sighting);
  draft.set(FILES, [path], record);
}

/** A removed file has no time of its own, and one that was moved or copied in may have kept an old one. */
function timeOfChange(path: string, { modifiedAt }: Look, record: FileRecord): number {
  const at = modifiedAt !== undefined && modifiedAt >= latest(record).at ? modifiedAt : directoryChangedAt(path);
  return Math.min(at ?? Infinity, Date.now());
}

/** A holder of many files does not watch them all. */
async function addHolders({ draft, herd, now }: Observer, path: string, record: FileRecord): Promise<void> {
  const holds = await herd.holdsOn(path);
  if (holds.length === 0) return;
  const { n, version } = latest(record);
  for (const { tracked, agent } of (await herd.members(draft)).values()) {
    if (sightingOf(record, tracked) || !holds.some((hold) => isHeldBy(hold, agent))) continue;
    setSighting(record, tracked.key, { n, version, at: now, how: "held", blind: true, page: tracked.lastPage });
  }
}
