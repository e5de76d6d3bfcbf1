import { DAY } from "../../platform/duration.ts";
import { collapse, firstChars } from "../../platform/text.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import type { Happening, HistoryEntry, HistoryKind } from "./entry.ts";

/** How long the history keeps an entry, in milliseconds. */
export const HISTORY_KEEPS_MS: number = 14 * DAY;

// How many of the newest failures can be found by their number.
const FAILURES_NUMBERED = 500;
const MAX_ENTRIES = 500_000;
const MAX_TEXT = 240;
// An id may have 512 bytes, and a commit has room for 80 KiB of keys.
const SWEEP_BATCH = 100;

type EntryKey = [at: number, seq: number];

// Each entry is stored twice, so that a window is one range, for all agents and for one.
const BY_TIME: Table<EntryKey, HistoryEntry> = { name: "history" };
const BY_AGENT: Table<[id: string, ...EntryKey], HistoryEntry> = { name: "history_of" };
const FAILURES: Table<[number: number], { key: EntryKey }> = { name: "history_failure" };

/** Which entries to read. */
export interface HistoryRange {
  /** Only this agent's. */
  id?: string;
  /** The first moment, in epoch milliseconds. */
  from: number;
  /** The moment to stop before. */
  before?: number;
  limit: number;
}

/** Adds an entry in the commit of what it tells of. The registry does so itself for each change of a record. */
export function recordHistory(tx: Transaction, happening: Happening): void {
  const text = shortText(happening.text);
  const entry: HistoryEntry = { ...happening, text, at: tx.now, seq: tx.next(BY_TIME.name) };
  const key: EntryKey = [entry.at, entry.seq];
  tx.set(BY_TIME, key, entry);
  tx.set(BY_AGENT, [entry.id, ...key], entry);
  if (!entry.failure) return;
  const number = tx.next(FAILURES.name);
  tx.set(FAILURES, [number], { key });
  if (number > FAILURES_NUMBERED) tx.delete(FAILURES, [number - FAILURES_NUMBERED]);
}

/** As much of a text as an entry holds, on one line. */
export function shortText(text: string | null | undefined): string | undefined {
  return firstChars(collapse(text?.slice(0, 4096) ?? ""), MAX_TEXT) || undefined;
}

/** Takes back an agent's last entry of a kind, which has just proved wrong. */
export async function retractHistory(tx: Transaction, id: string, kind: HistoryKind): Promise<void> {
  const entry = (await readHistory(tx, { id, from: 0, limit: 5 })).find((each) => each.kind === kind);
  if (entry) deleteEntry(tx, entry);
}

/** The newest entries of a range, newest first. */
export function readHistory(reader: Reader, { id, from, before, limit }: HistoryRange): Promise<HistoryEntry[]> {
  const prefix = id === undefined ? [] : [id];
  const first = Math.max(from, reader.now - HISTORY_KEEPS_MS);
  if (before !== undefined && before <= first) return Promise.resolve([]);
  const end = before === undefined ? undefined : [...prefix, before];
  const range = { prefix, start: [...prefix, first], end, limit, reverse: true };
  return id === undefined ? values(reader, BY_TIME, range) : values(reader, BY_AGENT, range);
}

/** The number of the newest failure. Failures are numbered from 1, whatever the clocks of their machines say. */
export function lastFailureNumber(reader: Reader): number {
  return reader.counter(FAILURES.name);
}

/** The failures numbered above `number` that are still kept, by their numbers and oldest first. */
export async function failuresAfter(reader: Reader, number: number): Promise<Map<number, HistoryEntry>> {
  const found = await reader.list(FAILURES, { start: [number + 1] });
  const entries = await Promise.all(found.map(({ value }) => reader.get(BY_TIME, value.key)));
  return new Map(found.flatMap(({ key }, index) => entries[index] ? [[key[0], entries[index]]] : []));
}

/** Deletes a batch of the entries that are too old or too many. Returns whether more may be left. */
export async function sweepHistory(tx: Transaction): Promise<boolean> {
  const over = (await values(tx, BY_TIME, { limit: SWEEP_BATCH }))
    .filter(({ at, seq }) => at < tx.now - HISTORY_KEEPS_MS || seq <= tx.counter(BY_TIME.name) - MAX_ENTRIES);
  for (const entry of over) deleteEntry(tx, entry);
  return over.length === SWEEP_BATCH;
}

function deleteEntry(tx: Transaction, { id, at, seq }: HistoryEntry): void {
  tx.delete(BY_TIME, [at, seq]);
  tx.delete(BY_AGENT, [id, at, seq]);
}
