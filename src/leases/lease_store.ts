import { type Identity, sameHolder } from "../agents/identity/identity.ts";
import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import { type Ending, endingOf, entryIsLive, isOverdue } from "./ending.ts";
import type { Hold, Leases, QueueEntry, RuleHold } from "./lease.ts";
import { forgetHolding, holdingOf } from "./notices/holdings.ts";
import { holdsOn, overlaps, resourceKey, sameResource } from "./resource.ts";

/** The last hold on a resource's slot that ended without a release, kept to tell its holder what happened. */
export type Loss = Ending & Pick<Hold, "holder" | "token">;

const HOLDS: Table<[id: number], Hold> = { name: "hold", topic: "leases" };
const QUEUE: Table<[ticket: number], QueueEntry> = { name: "place", topic: "leases" };

/** The last loss on each slot, under the resource's key. Earlier releases stored it under the spelling of the claim. */
export const LOSSES: Table<[resource: string, slot: number], Loss> = { name: "loss" };

const SWEEP_BATCH = 100;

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

/** The live holds. */
export async function readHolds(reader: Reader, env: Env): Promise<Hold[]> {
  return (await storedHolds(reader, env)).flatMap(({ hold, ending }) => ending ? [] : [hold]);
}

/** The holds that a wrapper still has, overdue ones included. */
export async function readWrapperHolds(reader: Reader, wrapper: string, env: Env): Promise<Hold[]> {
  const own = (await values(reader, HOLDS)).filter(({ run }) => run?.id === wrapper);
  const endings = await Promise.all(own.map((hold) => endingOf(reader, hold, env)));
  return own.filter((hold, index) => !endings[index] || isOverdue(hold, endings[index], reader.now, env));
}

/** The live holds that rules took for the agent with these ids. */
export async function ruleHoldsOf(reader: Reader, ids: string[], env: Env): Promise<RuleHold[]> {
  const own = (await values(reader, HOLDS)).filter((hold): hold is RuleHold => ids.includes(hold.rule?.agent ?? ""));
  const endings = await Promise.all(own.map((hold) => endingOf(reader, hold, env)));
  return own.filter((_, index) => !endings[index]);
}

/** Whether the queue has an entry, live or not. */
export async function anybodyQueues(reader: Reader): Promise<boolean> {
  return (await values(reader, QUEUE, { limit: 1 })).length > 0;
}

/** The id of the newest hold that there has been, which costs no read. */
export function newestHoldId(reader: Reader): number {
  return reader.counter("hold");
}

async function storedHolds(reader: Reader, env: Env): Promise<{ hold: Hold; ending: Ending | undefined }[]> {
  const holds = await values(reader, HOLDS);
  return await Promise.all(holds.map(async (hold) => ({ hold, ending: await endingOf(reader, hold, env) })));
}

/**
 * Deletes the holds whose holders have died on this machine, since no other one can tell. It wakes their waiters. Returns
 * whether there is a hold that a death would end.
 */
export async function sweepDeadHolds(store: Store, env: Env): Promise<boolean> {
  const stored = await store.read((reader) => storedHolds(reader, env));
  if (stored.some(({ ending }) => ending?.how === "died")) await store.transact((tx) => sweepLeases(tx, env));
  return stored.some(({ hold, ending }) => !ending && (hold.run || hold.tie));
}

/** Like {@link readLeases}, and deletes what is no longer live. Every write does this, so reads stay short. */
export async function sweepLeases(tx: Transaction, env: Env): Promise<Leases & { overdue: Hold[] }> {
  const [holds, queue] = await Promise.all([values(tx, HOLDS), values(tx, QUEUE)]);
  const live: Leases = { holds: [], queue: [] };
  const overdue: Hold[] = [];
  let swept = 0;
  for (const hold of holds) {
    const ending = await endingOf(tx, hold, env);
    if (!ending) live.holds.push(hold);
    else if (isOverdue(hold, ending, tx.now, env)) overdue.push(hold);
    // A hold that its wrapper renews is never left for later: a machine with another clock could take it for overdue.
    else if (hold.run?.renews || swept++ < SWEEP_BATCH) loseHold(tx, hold, ending);
  }
  for (const entry of queue) {
    if (entryIsLive(entry, tx.now, env)) live.queue.push(entry);
    else if (swept++ < SWEEP_BATCH) dropQueueEntry(tx, entry.ticket);
  }
  return { ...live, overdue };
}

/** Ends those of the `overdue` holds that cannot stand beside the `granted` ones, or a late renewal would revive them. */
export function displaceOverdue(tx: Transaction, overdue: Hold[], granted: Hold[]): void {
  const excludes = (a: Hold, b: Hold): boolean =>
    sameResource(a.resource, b.resource) ? a.slot === b.slot || a.slots !== b.slots : overlaps(a.resource, b.resource);
  for (const hold of overdue) {
    if (granted.some((other) => excludes(other, hold))) loseHold(tx, hold, { how: "lapsed", at: hold.expiresAt! });
  }
}

/** Stores a hold. A change that lets nobody in and shows nowhere can be `quiet`. */
export function saveHold(tx: Transaction, hold: Hold, options: { quiet: boolean } = { quiet: false }): void {
  tx.set(HOLDS, [hold.id], hold, options);
}

/** Deletes a hold that was released. */
export function dropHold(tx: Transaction, hold: Hold): void {
  tx.delete(HOLDS, [hold.id]);
  forgetHolding(tx, holdingOf(hold));
}

/** Deletes a hold that was not released, and remembers why. */
export function loseHold(tx: Transaction, hold: Hold, ending: Ending): void {
  // The holder of a claim has yet to hear that it lapsed.
  if (ending.how === "lapsed" && holdingOf(hold).expiresAt) tx.delete(HOLDS, [hold.id]);
  else dropHold(tx, hold);
  tx.set(LOSSES, [resourceKey(hold.resource), hold.slot], { ...ending, holder: hold.holder, token: hold.token });
}

/** The last hold on a slot of `resource` that ended without a release. */
export async function lastLoss(reader: Reader, resource: string, slot: number): Promise<Loss | undefined> {
  const found = await Promise.all(lossKeys(resource).map((key) => reader.get(LOSSES, [key, slot])));
  return found.find(Boolean);
}

/** The losses of one holder on `resource`, with their slots. */
export async function lossesOf(
  reader: Reader,
  resource: string,
  holder: Identity,
): Promise<(Loss & { slot: number })[]> {
  // A list does not show this transaction's own sweep, so the slots that it may have swept are read one by one.
  const recorded = await Promise.all(lossKeys(resource).map((key) => reader.list(LOSSES, { prefix: [key] })));
  const slots = new Set(recorded.flat().map(({ key }) => key[1]));
  for (const hold of holdsOn(resource, await values(reader, HOLDS))) slots.add(hold.slot);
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
export function dropQueueEntry(tx: Transaction, ticket: number): void {
  tx.delete(QUEUE, [ticket]);
}
