// The stored holds, and the index that finds a few of them without reading all.
//
// | A hold…                            | Is filed under                               |
// | ---------------------------------- | -------------------------------------------- |
// | on a plain name                    | `name KEY`                                   |
// | on files                           | its spelled prefix, such as `/repo/src/`     |
// | on files to which a link leads     | their prefixes too                           |
// | that a rule took                   | `rule AGENT` too                             |
//
// Earlier releases know no index, and may still write. Their new holds have ids above the counter `INDEXED`, so every
// search also reads the holds above it. An entry has only an id, so their changes show, and their deletions leave an
// entry that leads nowhere.
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import type { Hold } from "./lease.ts";
import type { FileSet } from "./paths/file_set.ts";
import { isPathResource } from "./paths/name.ts";
import { linkedPrefixes, outermost, prefixesAbove, spelledPrefix } from "./paths/prefix.ts";
import { resourceKey } from "./resource.ts";

/** An entry of the index. */
export type IndexKey = [heading: string, id: number];

/** Every hold, by its id. */
export const HOLDS: Table<[id: number], Hold> = { name: "hold", topic: "leases" };

/** The index. */
export const INDEX: Table<IndexKey, true> = { name: "hold_index" };

/** Up to so many claims on files, a search gives them all: that takes one read, and misses no link, however new. */
export const FEW_CLAIMS: number = 8;

const INDEXED = "hold_indexed";
const MAX_HEADING = 512;
// For more prefixes than this, reading every hold is quicker.
const MAX_PREFIXES = 256;

/** What to look for. */
export interface Search {
  /** The holds on these very resources, in any spelling. */
  resources?: string[];
  /** The claims on files at, above or below these prefixes. */
  prefixes?: string[];
  /** The ids of agents, for the holds that rules took for them. */
  agents?: string[];
}

/** The id of the newest hold that there has been, which costs no read. */
export function newestHoldId(reader: Reader): number {
  return reader.counter(HOLDS.name);
}

/** The id up to which every hold is in the index. */
export function indexedUpTo(reader: Reader): number {
  return reader.counter(INDEXED);
}

/** Records that every hold up to `id` is in the index. */
export function markIndexed(tx: Transaction, id: number): void {
  while (indexedUpTo(tx) < id) tx.next(INDEXED);
}

/** The id for a new hold, which this transaction must save. */
export function nextHoldId(tx: Transaction): number {
  if (indexedUpTo(tx) === newestHoldId(tx)) tx.next(INDEXED);
  return tx.next(HOLDS.name);
}

/** Files a hold under the headings that need no look at the disk. */
export function indexHold(tx: Transaction, hold: Hold): void {
  for (const heading of headingsOf(hold)) tx.set(INDEX, [heading, hold.id], true);
}

/** Undoes {@link indexHold}. Other entries are deleted by whoever finds that they lead nowhere. */
export function unindexHold(tx: Transaction, hold: Hold): void {
  for (const heading of headingsOf(hold)) tx.delete(INDEX, [heading, hold.id]);
}

/** The entries that a hold needs because links lead to some of its `files`. */
export function linkEntries({ id, resource }: Hold, files: FileSet[]): IndexKey[] {
  const prefixes = files.length > 0 ? linkedPrefixes(resource, files) : [];
  // The root is above them all, and a commit has room for only so many keys.
  return (prefixes.length > 2 ? ["/"] : prefixes).map((prefix) => [prefix, id]);
}

/** Stores {@link linkEntries}. */
export function indexLinks(tx: Transaction, hold: Hold, files: FileSet[]): void {
  for (const key of linkEntries(hold, files)) tx.set(INDEX, key, true);
}

/** The stored holds with an id above `id`, in that order. */
export function holdsAfter(reader: Reader, id: number, limit?: number): Promise<Hold[]> {
  return values(reader, HOLDS, { start: [id + 1], limit });
}

/** Whether a claim on files may be stored. */
export async function mayHaveFileClaims(reader: Reader): Promise<boolean> {
  if (indexedUpTo(reader) < newestHoldId(reader)) return true;
  return newestHoldId(reader) > 0 && (await keysFrom(reader, "/", 1)).length > 0;
}

/**
 * The stored holds, live or not, that a search asks for, in the order of their ids. Other claims on files may be among
 * them. `dangling` are the entries whose holds are gone.
 */
export async function searchHolds(reader: Reader, search: Search): Promise<{ holds: Hold[]; dangling: IndexKey[] }> {
  if (newestHoldId(reader) === 0) return { holds: [], dangling: [] };
  const { resources = [], prefixes = [], agents = [] } = search;
  const headings = new Set([...resources.map(resourceHeading), ...agents.map(ruleHeading)]);
  const isAskedFor = (hold: Hold): boolean =>
    (prefixes.length > 0 && isPathResource(hold.resource)) || headingsOf(hold).some((each) => headings.has(each));
  if (prefixes.length > MAX_PREFIXES) return { holds: (await values(reader, HOLDS)).filter(isAskedFor), dangling: [] };
  const searches = [...[...headings].map((heading) => keysAt(reader, heading)), keysNear(reader, prefixes)];
  const keys = (await Promise.all(searches)).flat();
  const found = new Map<number, Hold>();
  const ids = new Set(keys.map(([, id]) => id));
  for (const hold of await Promise.all([...ids].map((id) => reader.get(HOLDS, [id])))) {
    if (hold) found.set(hold.id, hold);
  }
  const dangling = keys.filter(([, id]) => !found.has(id));
  // A hold that has gone during this read may have left its lease to a newer hold.
  if (dangling.length > 0 || indexedUpTo(reader) < newestHoldId(reader)) {
    for (const hold of await holdsAfter(reader, indexedUpTo(reader))) {
      if (!ids.has(hold.id) && isAskedFor(hold)) found.set(hold.id, hold);
    }
  }
  return { holds: [...found.values()].sort((a, b) => a.id - b.id), dangling };
}

async function keysNear(reader: Reader, prefixes: string[]): Promise<IndexKey[]> {
  const first = prefixes.length > 0 ? await keysFrom(reader, "/", FEW_CLAIMS + 1) : [];
  if (first.length <= FEW_CLAIMS) return first;
  const tops = outermost(prefixes);
  const above = [...new Set(tops.flatMap(prefixesAbove))].map((prefix) => keysAt(reader, prefix));
  return (await Promise.all([...above, ...tops.map((prefix) => keysFrom(reader, prefix))])).flat();
}

async function keysAt(reader: Reader, heading: string): Promise<IndexKey[]> {
  return (await reader.list(INDEX, { prefix: [heading] })).map(({ key }) => key);
}

/** The entries at and below a prefix. `0` is the character after `/`. */
async function keysFrom(reader: Reader, prefix: string, limit?: number): Promise<IndexKey[]> {
  return (await reader.list(INDEX, { start: [prefix], end: [`${prefix.slice(0, -1)}0`], limit })).map(({ key }) => key);
}

function headingsOf({ resource, rule }: Hold): string[] {
  return [resourceHeading(resource), ...rule ? [ruleHeading(rule.agent)] : []];
}

function resourceHeading(resource: string): string {
  if (isPathResource(resource)) return spelledPrefix(resource);
  return `name ${resourceKey(resource).slice(0, MAX_HEADING).toWellFormed()}`;
}

function ruleHeading(agent: string): string {
  return `rule ${agent}`;
}
