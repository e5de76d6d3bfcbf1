import type { Hold } from "../leases/lease.ts";
import type { Env } from "../platform/env.ts";
import type { Worktree } from "../platform/worktree.ts";
import { attributeFirstVersion, MAX_UNRECORDED } from "./attribution.ts";
import { ABSENT, Disk, isDirectory, realPath, stampOf } from "./disk.ts";
import { uncommitted } from "./git/status.ts";
import { type Bus, Herd, type Member, nameOf } from "./herd.ts";
import { observe } from "./observe.ts";
import type { Observer } from "./pass.ts";
import { below, Draft } from "./record/draft.ts";
import { type Change, type FileRecord, FILES, latest, onePerAuthor, uncommittedChanges } from "./record/file.ts";
import { sightingOf } from "./record/tracked_agent.ts";
import { isTrackable } from "./steps_of_call.ts";

/** A change, and who made it. */
export interface Write {
  /** Unless it is `certain`, this is only the one agent whose command was running at the time. */
  author?: { name: string; live: boolean; inTurn: boolean };
  certain: boolean;
  at: number;
}

/** What the bus knows of one file. */
export interface FileFacts {
  /** Real and absolute. */
  path: string;
  exists: boolean;
  holds: Hold[];
  /** Absent if no change has been seen. */
  lastWrite?: Write;
  /** The live agents that have seen its content, whether it has changed since, and whether their last use was a write. */
  readers: { name: string; at: number; stale: boolean; wrote: boolean }[];
  /** The latest change of each agent whose work in it is not known to be committed. */
  uncommittedBy: Write[];
}

/**
 * The facts of some absolute paths. A directory stands for the known files below it. It is listed itself if there is
 * none, or for a claim below it that covers none of them.
 */
export function factsOfPaths(bus: Bus, paths: string[]): Promise<FileFacts[]> {
  return withObserver(bus, async (observer) => {
    const found = new Map<string, FileFacts>();
    for (const path of paths.map(realPath)) {
      const known = isDirectory(path) && isTrackable(path) ? await observer.draft.list(FILES, below(path)) : [];
      const named = [path, ...known.map(({ key }) => key[0])];
      const [own, ...files] = await factsOf(observer, new Map(named.map((each) => [each, {}])));
      const shown = new Set(files.flatMap(({ holds }) => holds.map(({ id }) => id)));
      const holds = own!.holds.filter((hold) => !shown.has(hold.id));
      if (files.length === 0 || holds.length > 0) found.set(path, { ...own!, holds });
      for (const file of files) found.set(file.path, file);
    }
    return [...found.values()];
  });
}

/** The facts of the files of a worktree that differ from HEAD. */
export async function factsOfUncommitted(
  bus: Bus,
  worktree: Worktree,
  options: { env: Env; signal?: AbortSignal },
): Promise<FileFacts[]> {
  const { files } = await uncommitted(worktree, options);
  return await withObserver(bus, (observer) => factsOf(observer, files, true));
}

/** What is found on the disk shows in the answer, and is left for a hook to record. */
function withObserver<T>(bus: Bus, work: (observer: Observer) => Promise<T>): Promise<T> {
  const shared = { disk: new Disk(), herd: new Herd(bus), now: Date.now() };
  return bus.store.local().read((reader) => work({ ...shared, draft: new Draft(reader) }));
}

/** An uncommitted file that has no record gets the likely author that the git guard would give it. */
async function factsOf(
  observer: Observer,
  files: Map<string, { headBlob?: string }>,
  areUncommitted = false,
): Promise<FileFacts[]> {
  const { draft, herd } = observer;
  let unrecorded = areUncommitted ? MAX_UNRECORDED : 0;
  const members = await herd.members(draft);
  const facts: FileFacts[] = [];
  for (const [path, { headBlob }] of files) {
    const isKnown = isTrackable(path) && (await draft.get(FILES, [path]) || unrecorded-- > 0);
    const record = isKnown ? await observe(observer, path) : undefined;
    if (record && areUncommitted) await attributeFirstVersion(observer, { path, record });
    const last = record && latest(record);
    facts.push({
      path,
      exists: stampOf(path) !== ABSENT || isDirectory(path),
      holds: await herd.holdsOn(path),
      lastWrite: last && (last.n > 1 || last.by) ? writeOf(last, members) : undefined,
      readers: record ? readersOf(record, members) : [],
      uncommittedBy: onePerAuthor(record ? uncommittedChanges(record, headBlob) : []).map((c) => writeOf(c, members)),
    });
  }
  return facts;
}

function writeOf({ by, certain = false, at }: Change, members: Map<number, Member>): Write {
  const member = by && members.get(by.key);
  const author = by && { name: nameOf(by, members), live: member !== undefined, inTurn: member?.inTurn ?? false };
  return { author, certain, at };
}

function readersOf(record: FileRecord, members: Map<number, Member>): FileFacts["readers"] {
  return [...members.values()].flatMap(({ tracked, agent }) => {
    const sighting = sightingOf(record, tracked);
    if (!sighting || sighting.blind) return [];
    return [{ name: agent.id, at: sighting.at, stale: sighting.n < latest(record).n, wrote: sighting.how === "wrote" }];
  });
}
