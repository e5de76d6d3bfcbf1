import { sameHolder } from "../../agents/identity/identity.ts";
import { DAY } from "../../platform/duration.ts";
import type { Store } from "../../store/store.ts";
import type { Key, Reader, Table, Transaction } from "../../store/table.ts";
import { ANSWERS, findAsk } from "../asks/asks.ts";
import { closedThreads, findThread, openThreads, replaceThread, requireThread } from "../catalog.ts";
import { endingOf, FACTS, standingAmong, type Statement, sweepExpired, WITHDRAWN } from "../facts/facts.ts";
import { type LeaseInThread, removeThread } from "../lifecycle.ts";
import { type Kind, KINDS, type Message } from "../message.ts";
import { deleteMessage, type Position, readMessages, saveMessage } from "../messages.ts";
import { TEAM_FACTS } from "../teams.ts";
import { messageCount, shelfOf, type Thread } from "../thread.ts";
import { sweepTrash } from "./trash.ts";

const BATCH = 400;
// Kept messages are rewritten in each commit, which holds 1,000 writes and 800 KiB.
const MAX_KEPT = 400;
const MAX_KEPT_CHARS = 200_000;
// An agent that has been idle for less than this is still told how an event ended.
const ENDINGS_KEPT_MS = 30 * DAY;

/** What pruning needs to know of a live lease. */
export interface LiveLease extends LeaseInThread {
  token: number;
  claimedAt: number;
}

/** What to prune. */
export interface PruneOptions {
  /** Whatever is older than this time goes. */
  before: number;
  /** Absent for every thread. */
  thread?: string;
  /** Count, and change nothing. */
  dryRun: boolean;
  liveLeases(reader: Reader): Promise<LiveLease[]>;
}

/** How much went, or would go. */
export interface Pruned {
  messages: number;
  /** Old messages that a live lease, an open ask or a standing fact needs. */
  kept: number;
  answers: number;
  /** Closed threads that had nothing left. */
  threads: number;
}

/** Deletes old messages and answers. Each commit leaves the counts true, so it may be stopped at any point. */
export async function pruneThreads(store: Store, options: PruneOptions): Promise<Pruned> {
  const { before, thread: only, dryRun } = options;
  const threads = await store.read(async (reader) =>
    only === undefined
      ? [...await openThreads(reader), ...await closedThreads(reader)]
      : [await requireThread(reader, only)]
  );
  const pruned: Pruned = { messages: 0, kept: 0, answers: 0, threads: 0 };
  for (const thread of threads) {
    let left = messageCount(thread);
    if (!dryRun && thread.ordinals.event) await store.transact((tx) => sweepExpired(tx, thread));
    for (const kind of KINDS.filter((kind) => messageCount(thread, [kind]) > 0)) {
      const { deleted, kept } = await pruneKind(store, thread.id, kind, options);
      pruned.messages += deleted;
      pruned.kept += kept;
      left -= deleted;
    }
    if (thread.closedAt === undefined || left > 0) continue;
    if (dryRun || await store.transact((tx) => removeIfEmpty(tx, thread.id, options))) pruned.threads++;
  }
  pruned.answers = await pruneTable(
    store,
    ANSWERS,
    dryRun,
    ({ message }) => message.at < before && (only === undefined || message.thread === only),
  );
  if (dryRun) return pruned;
  await pruneEndings(store, options);
  await sweepTrash(store, Infinity);
  return pruned;
}

async function pruneEndings(store: Store, { before, thread }: PruneOptions): Promise<void> {
  const until = Math.min(before, store.now() - ENDINGS_KEPT_MS);
  const isOld = (statement: Statement): boolean =>
    (endingOf(statement, until)?.at ?? Infinity) < until &&
    (thread === undefined || statement.message.thread === thread);
  for (const table of [FACTS, WITHDRAWN]) await pruneTable(store, table, false, isOld);
  await pruneTable(store, TEAM_FACTS, false, async ({ seqs }, tx) => (await standingAmong(tx, seqs)).length === 0);
}

/** Deletes the entries of a table that are old, a batch at a time. Returns how many. */
export async function pruneTable<K extends Key, V>(
  store: Store,
  table: Table<K, V>,
  dryRun: boolean,
  isOld: (value: V, reader: Reader) => boolean | Promise<boolean>,
): Promise<number> {
  let count = 0;
  let start: Key | undefined;
  do {
    const batch = await store.transact(async (tx) => {
      const entries = await tx.list(table, { start, limit: BATCH + 1 });
      const verdicts = await Promise.all(entries.slice(0, BATCH).map(({ value }) => isOld(value, tx)));
      const old = entries.filter((_, index) => verdicts[index]);
      if (!dryRun) old.forEach(({ key }) => tx.delete(table, key));
      return { count: old.length, next: entries[BATCH]?.key };
    });
    count += batch.count;
    start = batch.next;
  } while (start);
  return count;
}

interface Batch {
  deleted: number;
  /** Every old message that was kept so far, oldest first. */
  kept: Message[];
  /** Where the next batch begins, if there is one. */
  next?: Position;
}

async function pruneKind(
  store: Store,
  id: string,
  kind: Kind,
  options: PruneOptions,
): Promise<{ deleted: number; kept: number }> {
  let deleted = 0;
  let batch: Batch = { deleted: 0, kept: [], next: [0, 0] };
  while (batch.next) {
    batch = await store.transact((tx) => pruneBatch(tx, id, kind, batch, options));
    deleted += batch.deleted;
  }
  return { deleted, kept: batch.kept.length };
}

async function pruneBatch(tx: Transaction, id: string, kind: Kind, last: Batch, options: PruneOptions): Promise<Batch> {
  const { before, dryRun } = options;
  const thread = await findThread(tx, id);
  if (!thread) return { deleted: 0, kept: [] };
  // A real run reads from the start, where only the kept ones are left. A dry run has to step over the others.
  const from: Position = dryRun && last.next ? last.next : [0, 0];
  const kept = dryRun ? [...last.kept] : [];
  const limit = BATCH + last.kept.length;
  const old = (await readMessages(tx, thread, kind, { from, limit })).filter(({ at }) => at < before);
  const leases = kind === "claim" ? await options.liveLeases(tx) : [];
  const unneeded: Message[] = [];
  let full = false;
  for (const message of old) {
    if (!await isNeeded(tx, message, leases)) unneeded.push(message);
    else if ((full = !hasRoom([...kept, message]))) break;
    else kept.push(message);
  }
  if (!dryRun && unneeded.length > 0) await dropMessages(tx, thread, kind, unneeded, kept);
  const end = old.length === limit && !full ? old.at(-1) : undefined;
  return { deleted: unneeded.length, kept, next: end && [end.at, end.seq + 1] };
}

async function dropMessages(
  tx: Transaction,
  thread: Thread,
  kind: Kind,
  unneeded: Message[],
  kept: Message[],
): Promise<void> {
  const pruned = (thread.pruned?.[kind] ?? 0) + unneeded.length;
  for (const message of unneeded) deleteMessage(tx, shelfOf(thread), message);
  // The kept ones move up to close the gaps, so that a difference of ordinals is still a count.
  kept.forEach((message, index) => saveMessage(tx, shelfOf(thread), { ...message, ordinal: pruned + index + 1 }));
  await replaceThread(tx, thread, { ...thread, pruned: { ...thread.pruned, [kind]: pruned } });
}

async function isNeeded(reader: Reader, message: Message, leases: LiveLease[]): Promise<boolean> {
  if (message.kind === "ask") return await findAsk(reader, message.seq) !== undefined;
  if (message.key !== undefined) return (await standingAmong(reader, [message.seq])).length > 0;
  return leases.some(({ token, resource, holder, claimedAt }) =>
    token === message.seq ||
    (resource === message.resource && message.at >= claimedAt && sameHolder(holder, message.by))
  );
}

function hasRoom(kept: Message[]): boolean {
  return kept.length <= MAX_KEPT && kept.reduce((sum, { body }) => sum + body.length + 200, 0) <= MAX_KEPT_CHARS;
}

async function removeIfEmpty(tx: Transaction, id: string, { liveLeases }: PruneOptions): Promise<boolean> {
  const thread = await findThread(tx, id);
  const leases = await liveLeases(tx);
  if (thread?.closedAt === undefined || messageCount(thread) > 0) return false;
  if (leases.some((lease) => lease.thread === id)) return false;
  await removeThread(tx, id, { force: false, leases });
  return true;
}
