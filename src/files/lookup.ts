import type { Hold } from "../leases/lease.ts";
import type { Env } from "../platform/env.ts";
import type { Worktree } from "../platform/worktree.ts";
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
  /** The live agents that have seen its content, and whether it has changed since. */
  readers: { name: string; at: number; stale: boolean }[];
  /** The latest change of each agent whose work in it is not known to be committed. */
  uncommittedBy: Write[];
}

/** The facts of some absolute paths. A directory stands for the known files below it, or for itself if there is none. */
export function factsOfPaths(bus: Bus, paths: string[]): Promise<FileFacts[]> {
  return withObserver(bus, async (observer) => {
    const files = new Set<string>();
    for (const path of paths.map(realPath)) {
      const known = isDirectory(path) && isTrackable(path) ? await observer.draft.list(FILES, below(path)) : [];
      for (const file of known.length > 0 ? known.map(({ key }) => key[0]) : [path]) files.add(file);
    }
    return await factsOf(observer, new Map([...files].map((path) => [path, {}])));
  });
}

/** The facts of the files of a worktree that differ from HEAD. */
export async function factsOfUncommitted(
  bus: Bus,
  worktree: Worktree,
  options: { env: Env; signal?: AbortSignal },
): Promise<FileFacts[]> {
  const { files } = await uncommitted(worktree, options);
  return await withObserver(bus, (observer) => factsOf(observer, files));
}

/** What is found on the disk shows in the answer, and is left for a hook to record. */
function withObserver<T>(bus: Bus, work: (observer: Observer) => Promise<T>): Promise<T> {
  const shared = { disk: new Disk(), herd: new Herd(bus), now: Date.now() };
  return bus.store.local().read((reader) => work({ ...shared, draft: new Draft(reader) }));
}

async function factsOf(observer: Observer, files: Map<string, { headBlob?: string }>): Promise<FileFacts[]> {
  const { draft, herd } = observer;
  const members = await herd.members(draft);
  const facts: FileFacts[] = [];
  for (const [path, { headBlob }] of files) {
    const record = isTrackable(path) && await draft.get(FILES, [path]) ? await observe(observer, path) : undefined;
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
    return [{ name: agent.id, at: sighting.at, stale: sighting.n < latest(record).n }];
  });
}
