// What is known of one file, and the rules that follow from it. None of this touches the store or the disk.
import type { Table } from "../../store/table.ts";

/** An agent as the author of a change. */
export interface Author {
  /** It stays the same when the agent is renamed. */
  key: number;
  /** Its name at the time. */
  name: string;
}

/** One version of a file, and how the file came by it. */
export interface Change {
  /** Its number among the file's changes. The first is the file as it was found. */
  n: number;
  version: string;
  at: number;
  /** Who made it. Unless it is `certain`, this is only the one agent whose command was running then. */
  by?: Author;
  certain?: boolean;
  /** Git has this version in a commit. */
  committed?: boolean;
}

/** What one agent knows of a file. */
export interface Sighting {
  /** The last change that the agent knows of, and its version. */
  n: number;
  version: string;
  /** When and how the agent last had to do with the file. */
  at: number;
  how: "read" | "wrote" | "held";
  /** The agent has not seen the content: it has only added to the file, patched it or claimed it. */
  blind?: boolean;
  /** The file is outside the agent's worktree and directory. */
  outside?: boolean;
  /** The page of the agent's watch list that has the file. The sighting ends with that page. */
  page: number;
  /** The file has changed since, and a notice is `due` or has been `told`. */
  stale?: "due" | "told";
}

/** What is known of a file. It holds none of the content. */
export interface FileRecord {
  /** The file's stamp when it was last seen to have the latest version. */
  stamp: string;
  /** The latest changes, oldest first. Never empty. */
  changes: Change[];
  /** By the agent's key. */
  sightings: Record<string, Sighting>;
  /** The agent that left a command writing to the file in the background. */
  backgroundWriter?: Author;
  /** The pairs of agents that have been told of each other's changes to this path in two worktrees. */
  pairsTold?: string[];
}

/** The records, by real absolute path. */
export const FILES: Table<[path: string], FileRecord> = { name: "file" };

const MAX_CHANGES = 16;
const MAX_SIGHTINGS = 200;

/** The file's latest change. */
export function latest(record: FileRecord): Change {
  return record.changes.at(-1)!;
}

/** Whether a change left the file with the content of one of git's blobs. */
export function isBlob({ version }: Change, blob: string | undefined): boolean {
  return blob !== undefined && version.split(" ").includes(blob);
}

/** Adds a change. When there are too many, the oldest goes whose author has a later one. */
export function addChange(record: FileRecord, change: Omit<Change, "n">): void {
  const { changes } = record;
  changes.push({ ...change, n: latest(record).n + 1 });
  if (changes.length <= MAX_CHANGES) return;
  const hasLater = ({ by, certain }: Change, index: number): boolean =>
    changes.slice(index + 1).some((later) => later.by?.key === by?.key && later.certain === certain);
  const [dropped] = changes.splice(Math.max(0, changes.findIndex(hasLater)), 1);
  // What came before a commit must not pass for uncommitted once that commit is forgotten.
  const before = changes.findLast(({ n }) => n < dropped!.n);
  if (dropped!.committed && before) before.committed = true;
}

/** Sets an agent's sighting. When there are too many, the oldest goes. */
export function setSighting(record: FileRecord, key: number, sighting: Sighting): void {
  record.sightings[key] = sighting;
  const entries = Object.entries(record.sightings);
  if (entries.length > MAX_SIGHTINGS) delete record.sightings[entries.sort(([, a], [, b]) => a.at - b.at)[0]![0]];
}

/** A sighting moved past the changes that are no news to its agent: its own, and any that ended in the same bytes. */
export function caughtUp(record: FileRecord, key: number, sighting: Sighting): Sighting {
  let { n, version } = sighting;
  for (const change of record.changes) {
    if (change.n <= n) continue;
    const isNext = !record.changes.some((other) => other.n > n && other.n < change.n);
    if (change.version === version || (isNext && change.by?.key === key)) ({ n, version } = change);
  }
  return { ...sighting, n, version, stale: n === latest(record).n ? undefined : sighting.stale };
}

/** The changes by others, known or not, that an agent has not seen. `sighting` has {@link caughtUp}. */
export function unseenChanges(record: FileRecord, key: number, sighting: Sighting): Change[] {
  return record.changes.filter(({ n, by }) => n > sighting.n && by?.key !== key);
}

/**
 * The agents' changes that the file holds and no commit does, newest first. `headBlob` is its version in HEAD, if known.
 * A command that brings back an earlier version, as `git stash pop` does, brings back that version's authors.
 */
export function uncommittedChanges(record: FileRecord, headBlob?: string): (Change & { by: Author })[] {
  const found: (Change & { by: Author })[] = [];
  for (let index = record.changes.length - 1; index >= 0; index--) {
    const change = record.changes[index]!;
    if (change.committed || isBlob(change, headBlob)) break;
    const earlier = record.changes.findLastIndex(({ n, version }) => n < change.n && version === change.version);
    if (earlier >= 0 && !change.certain) index = earlier + 1;
    else if (change.by) found.push({ ...change, by: change.by });
  }
  return found;
}

/** The first of `changes` by each author, with a certain one before any other. */
export function onePerAuthor<T extends Change & { by: Author }>(changes: T[]): T[] {
  const sorted = changes.toSorted((a, b) => Number(b.certain ?? false) - Number(a.certain ?? false));
  return sorted.filter((change, index) => sorted.findIndex(({ by }) => by.key === change.by.key) === index);
}
