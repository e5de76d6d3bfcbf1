import { type Identity, sameHolder } from "../agents/identity/identity.ts";
import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import { ringFor } from "./bells.ts";
import { type Ending, endingOf, entryIsLive, isOverdue } from "./ending.ts";
import { HOLDS, holdsAfter, indexedUpTo, indexHold, newestHoldId, searchHolds, unindexHold } from "./hold_index.ts";
import { followNewLinks, indexOlderHolds } from "./index_upkeep.ts";
import type { Hold, Leases, QueueEntry, RuleHold } from "./lease.ts";
import { forgetHolding, holdingOf } from "./notices/holdings.ts";
import { holdsOn, type Overlaps, resourceKey, sameResource } from "./resource.ts";

export { newestHoldId };

/** The last hold on a resource's slot that ended without a release, kept to tell its holder what happened. */
export type Loss = Ending & Pick<Hold, "holder" | "token">;

/** Stored holds after a sweep. */
export interface Swept {
  /** The live ones. */
  holds: Hold[];
  overdue: Hold[];
  /** Those that it has deleted. */
  lost: Hold[];
}

const QUEUE: Table<[ticket: number], QueueEntry> = { name: "place", topic: "leases" };

/** The last loss on each slot, under the resource's key. Earlier releases stored it under the spelling of the claim. */
export const LOSSES: Table<[resource: string, slot: number], Loss> = { name: "loss" };

/** How far {@link sweepNextHolds} has come. */
const SWEEP_CURSOR: Table<[name: "hold"], number> = { name: "lease_sweep" };
const SWEEPS = "hold_sweep";

const SWEEP_BATCH = 50;
// A batch is looked at for every so many new holds, which is faster than holds can end.
const SWEEP_EVERY = 32;

/** The live holds and queue entries. Whatever has lapsed or died is absent, though it may still be stored. */
export async function readLeases(reader: Reader, env: Env): Promise<Leases> {
  // The queue first: a waiter that is granted between the two reads is then seen twice instead of not at all.
  const queue = await readQueue(reader, env);
  return { queue, holds: await readHolds(reader, env) };
}

/** The live queue entries, in order of arrival. */
export async function readQueue(reader: Reader, env: Env): Promise<QueueEntry[]> {
  return (await values(reader, QUEUE)).filter((entry) => entryIsLive(entry, reader.now, env));
}

/** A queue entry as it is now, if it is still live. */
export async function rereadQueueEntry(
  reader: Reader,
  { ticket }: QueueEntry,
  env: Env,
): Promise<QueueEntry | undefined> {
  const entry = await reader.get(QUEUE, [ticket]);
  return entry && entryIsLive(entry, reader.now, env) ? entry : undefined;
}

/** The live holds. */
export async function readHolds(reader: Reader, env: Env): Promise<Hold[]> {
  return await liveHolds(reader, await values(reader, HOLDS), env);
}

/** The live holds on one resource. */
export async function readHoldsOn(reader: Reader, resource: string, env: Env): Promise<Hold[]> {
  const { holds } = await searchHolds(reader, { resources: [resource] });
  return await liveHolds(reader, holdsOn(resource, holds), env);
}

/** Those of some stored holds that are live. */
export async function liveHolds<T extends Hold>(reader: Reader, holds: T[], env: Env): Promise<T[]> {
  const endings = await Promise.all(holds.map((hold) => endingOf(reader, hold, env)));
  return holds.filter((_, index) => !endings[index]);
}

/** Those of some holds that are still live, as they are now. */
export async function rereadHolds(reader: Reader, holds: Hold[], env: Env): Promise<Hold[]> {
  return await liveHolds(reader, await stillStored(reader, holds), env);
}

/** Those of the holds `granted` to a wrapper that it still has, overdue ones included. */
export async function readWrapperHolds(reader: Reader, granted: Hold[], env: Env): Promise<Hold[]> {
  // A new store in the same place gives the same ids out again.
  const own = (await stillStored(reader, granted)).filter(({ run }) => run?.id === granted[0]!.run!.id);
  const endings = await Promise.all(own.map((hold) => endingOf(reader, hold, env)));
  return own.filter((hold, index) => !endings[index] || isOverdue(hold, endings[index], reader.now, env));
}

async function stillStored(reader: Reader, holds: Hold[]): Promise<Hold[]> {
  return (await Promise.all(holds.map(({ id }) => reader.get(HOLDS, [id])))).filter((hold) => hold !== undefined);
}

/** The live holds that rules took for the agent with these ids. */
export async function ruleHoldsOf(reader: Reader, ids: string[], env: Env): Promise<RuleHold[]> {
  const { holds } = await searchHolds(reader, { agents: ids });
  return await liveHolds(reader, holds.filter((hold): hold is RuleHold => ids.includes(hold.rule?.agent ?? "")), env);
}

/** Whether the queue has an entry, live or not. */
export async function anybodyQueues(reader: Reader): Promise<boolean> {
  return (await values(reader, QUEUE, { limit: 1 })).length > 0;
}

async function storedHolds(reader: Reader, env: Env): Promise<{ hold: Hold; ending: Ending | undefined }[]> {
  const holds = await values(reader, HOLDS);
  return await Promise.all(holds.map(async (hold) => ({ hold, ending: await endingOf(reader, hold, env) })));
}

/**
 * Deletes the holds whose holders have died on this machine, since no other one can tell. It wakes their waiters. Returns
 * whether there is a hold that a death would end. Having read every hold, it also brings the index up to date.
 */
export async function sweepDeadHolds(store: Store, env: Env): Promise<boolean> {
  const [stored, isIndexed] = await store.read(async (reader) =>
    [await storedHolds(reader, env), indexedUpTo(reader) === newestHoldId(reader)] as const
  );
  if (stored.some(({ ending }) => ending?.how === "died")) await store.transact((tx) => sweepLeases(tx, env));
  if (!isIndexed) await indexOlderHolds(store);
  await followNewLinks(store, stored.flatMap(({ hold, ending }) => ending ? [] : [hold]));
  return stored.some(({ hold, ending }) => !ending && (hold.run || hold.tie));
}

/** Like {@link readLeases}, and deletes what is no longer live. */
export async function sweepLeases(tx: Transaction, env: Env): Promise<Leases & Swept> {
  const [holds, queue] = await Promise.all([values(tx, HOLDS), sweepQueue(tx, env)]);
  return { ...await sweepHolds(tx, holds, env), queue };
}

/** Sweeps the holds on these very resources, which needs neither the queue nor the disk. Others may be among them. */
export async function sweepHoldsOn(tx: Transaction, resources: string[], env: Env): Promise<Swept> {
  return await sweepHolds(tx, (await searchHolds(tx, { resources })).holds, env);
}

/** Sorts stored holds by whether they are live, and deletes those that have ended. */
export async function sweepHolds(tx: Transaction, stored: Hold[], env: Env): Promise<Swept> {
  const swept: Swept = { holds: [], overdue: [], lost: [] };
  for (const hold of stored) {
    const ending = await endingOf(tx, hold, env);
    if (!ending) swept.holds.push(hold);
    else if (isOverdue(hold, ending, tx.now, env)) swept.overdue.push(hold);
    // A hold that its wrapper renews is never left for later: a machine with another clock could take it for overdue.
    else if (hold.run?.renews || swept.lost.length < SWEEP_BATCH) {
      loseHold(tx, hold, ending);
      swept.lost.push(hold);
    }
  }
  return swept;
}

/** Now and then sweeps the next batch of all holds, so that those that nobody asks for do not pile up. Returns the lost. */
export async function sweepNextHolds(tx: Transaction, env: Env): Promise<Hold[]> {
  const due = Math.floor(newestHoldId(tx) / SWEEP_EVERY);
  if (tx.counter(SWEEPS) >= due) return [];
  while (tx.counter(SWEEPS) < due) tx.next(SWEEPS);
  const batch = await holdsAfter(tx, await tx.get(SWEEP_CURSOR, ["hold"]) ?? 0, SWEEP_BATCH);
  tx.set(SWEEP_CURSOR, ["hold"], batch.length < SWEEP_BATCH ? 0 : batch.at(-1)!.id);
  return (await sweepHolds(tx, batch, env)).lost;
}

/** Like {@link readQueue}, and deletes the entries that are no longer live. */
export async function sweepQueue(tx: Transaction, env: Env): Promise<QueueEntry[]> {
  const live: QueueEntry[] = [];
  let swept = 0;
  for (const entry of await values(tx, QUEUE)) {
    if (entryIsLive(entry, tx.now, env)) live.push(entry);
    else if (swept++ < SWEEP_BATCH) dropQueueEntry(tx, entry);
  }
  return live;
}

/** Ends the `overdue` holds that cannot stand beside the `granted` ones, or a late renewal would revive them. */
export function displaceOverdue(
  tx: Transaction,
  { overdue, overlaps }: { overdue: Hold[]; overlaps: Overlaps },
  granted: Hold[],
): void {
  const excludes = (a: Hold, b: Hold): boolean =>
    sameResource(a.resource, b.resource) ? a.slot === b.slot || a.slots !== b.slots : overlaps(a.resource, b.resource);
  for (const hold of overdue) {
    if (granted.some((other) => excludes(other, hold))) loseHold(tx, hold, { how: "lapsed", at: hold.expiresAt! });
  }
}

/** Stores a hold. A change that lets nobody in and shows nowhere can be `quiet`. */
export function saveHold(tx: Transaction, hold: Hold, options: { quiet: boolean } = { quiet: false }): void {
  tx.set(HOLDS, [hold.id], hold, options);
  indexHold(tx, hold);
  // A new hold lets nobody in. An old one may now end sooner.
  if (!options.quiet && (hold.since !== tx.now || hold.rule)) ringFor(tx, [hold.resource]);
}

/** Deletes a hold that was released. */
export function dropHold(tx: Transaction, hold: Hold): void {
  deleteHold(tx, hold);
  forgetHolding(tx, holdingOf(hold));
}

/** Deletes a hold that was not released, and remembers why. */
export function loseHold(tx: Transaction, hold: Hold, ending: Ending): void {
  // The holder of a claim has yet to hear that it lapsed.
  if (ending.how === "lapsed" && holdingOf(hold).expiresAt) deleteHold(tx, hold);
  else dropHold(tx, hold);
  tx.set(LOSSES, [resourceKey(hold.resource), hold.slot], { ...ending, holder: hold.holder, token: hold.token });
}

function deleteHold(tx: Transaction, hold: Hold): void {
  tx.delete(HOLDS, [hold.id]);
  unindexHold(tx, hold);
  ringFor(tx, [hold.resource]);
}

/** The last hold on a slot of `resource` that ended without a release. */
export async function lastLoss(reader: Reader, resource: string, slot: number): Promise<Loss | undefined> {
  const found = await Promise.all(lossKeys(resource).map((key) => reader.get(LOSSES, [key, slot])));
  return found.find(Boolean);
}

/** The losses of one holder on `resource`, with their slots. `lost` are the holds that this transaction has swept. */
export async function lossesOf(
  reader: Reader,
  resource: string,
  holder: Identity,
  lost: Hold[],
): Promise<(Loss & { slot: number })[]> {
  // A list does not show this transaction's own sweep, so the slots that it may have swept are read one by one.
  const recorded = await Promise.all(lossKeys(resource).map((key) => reader.list(LOSSES, { prefix: [key] })));
  const slots = new Set(recorded.flat().map(({ key }) => key[1]));
  for (const hold of holdsOn(resource, lost)) slots.add(hold.slot);
  const losses: (Loss & { slot: number })[] = [];
  for (const slot of slots) {
    const loss = await lastLoss(reader, resource, slot);
    if (loss && sameHolder(holder, loss.holder)) losses.push({ ...loss, slot });
  }
  return losses;
}

/** Forgets {@link lastLoss}. */
export function forgetLoss(tx: Transaction, resource: string, slot: number): void {
  for (const key of lossKeys(resource)) tx.delete(LOSSES, [key, slot]);
}

function lossKeys(resource: string): string[] {
  return [...new Set([resourceKey(resource), resource])];
}

/** Stores a queue entry. A renewal is `quiet`, or every waiter would wake every other. */
export function saveQueueEntry(tx: Transaction, entry: QueueEntry, options: { quiet: boolean }): void {
  tx.set(QUEUE, [entry.ticket], entry, options);
}

/** Deletes a queue entry. */
export function dropQueueEntry(tx: Transaction, { ticket, resources }: QueueEntry): void {
  tx.delete(QUEUE, [ticket]);
  ringFor(tx, resources);
}
