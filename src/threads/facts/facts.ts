// A fact is an event with a key. It stands until a later event of its thread has that key, it is withdrawn, it expires
// or its thread is removed. An event with no key can only be withdrawn. The log's messages never change: how each one
// ended is kept here.
import type { Identity } from "../../agents/identity/identity.ts";
import { recheckBeliefs } from "../../agents/registry/beliefs.ts";
import { dropMentionsOf } from "../../mentions/outbox.ts";
import { BusError } from "../../platform/errors.ts";
import { firstChars } from "../../platform/text.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import type { Ended, Message } from "../message.ts";
import { byPosition } from "../messages.ts";
import type { Thread } from "../thread.ts";
import { foldKey } from "./key.ts";

/** The most bytes in a fact's text. */
export const MAX_FACT: number = 4096;

/** The most facts that stand in one thread. */
export const MAX_STANDING: number = 200;

const EXCERPT_CHARS = 300;

/** How an event came to an end. */
export interface Ending {
  how: Ended;
  at: number;
  /** The seq and the author of the message that replaced or withdrew it. */
  seq?: number;
  by?: Identity;
  why?: string;
}

/** A fact, or a withdrawn event, with a copy of its message. */
export interface Statement {
  message: Message;
  /** Absent while it stands, and mostly after it has expired: see {@link endingOf}. */
  ending?: Ending;
  /** Its number among all the events of the bus, unless it was imported. */
  number?: number;
  /** The id of its author's record, and the leads of the teams that hear that author. */
  team?: { author: string; leads: string[] };
}

/** Every fact, standing or ended. */
export const FACTS: Table<[seq: number], Statement> = { name: "fact" };

/** The events with no key that were withdrawn. */
export const WITHDRAWN: Table<[seq: number], Statement> = { name: "withdrawn" };

// The facts that have no stored ending. Some may have expired.
const KEYS: Table<[generation: number, foldedKey: string], { seq: number; expiresAt?: number }> = { name: "fact-key" };

/** How a statement has ended by `now`, if it has. */
export function endingOf({ ending, message: { expiresAt } }: Statement, now: number): Ending | undefined {
  return ending ?? (expiresAt !== undefined && expiresAt <= now ? { how: "expired", at: expiresAt } : undefined);
}

/** The fact or the withdrawn event that has this seq. */
export async function findStatement(reader: Reader, seq: number): Promise<Statement | undefined> {
  return await reader.get(FACTS, [seq]) ?? await reader.get(WITHDRAWN, [seq]);
}

/** The facts with these seqs that stand. */
export async function standingAmong(reader: Reader, seqs: number[]): Promise<Statement[]> {
  return (await factsWith(reader, seqs)).filter((fact) => !endingOf(fact, reader.now));
}

/** The fact that stands under a key in a thread. */
export async function standingFact(reader: Reader, thread: Thread, key: string): Promise<Statement | undefined> {
  const entry = await reader.get(KEYS, [thread.generation, foldKey(key)]);
  return entry && (await standingAmong(reader, [entry.seq]))[0];
}

/** The facts that stand in some threads or, with no `threads`, in all. Oldest first. */
export async function standingFacts(reader: Reader, threads?: Thread[]): Promise<Statement[]> {
  const prefixes = threads?.map(({ generation }) => [generation]) ?? [[]];
  const entries = await Promise.all(prefixes.map((prefix) => values(reader, KEYS, { prefix })));
  return (await standingAmong(reader, entries.flat().map(({ seq }) => seq))).sort(byAge);
}

/** Orders statements oldest first. */
export function byAge(a: Statement, b: Statement): number {
  return byPosition(a.message, b.message);
}

/** Those of the events with no key among `seqs` that were withdrawn. Withdrawals are few, so one range is read. */
export async function withdrawnAmong(reader: Reader, seqs: number[]): Promise<Statement[]> {
  if (seqs.length === 0) return [];
  const range = { start: [Math.min(...seqs)], end: [Math.max(...seqs) + 1] };
  return (await values(reader, WITHDRAWN, range)).filter(({ message }) => seqs.includes(message.seq));
}

/** Makes a fact stand, in place of the one that has its key. */
export async function stateFact(tx: Transaction, thread: Thread, fact: Statement): Promise<void> {
  const { key, seq, at, by, expiresAt } = fact.message;
  const old = await standingFact(tx, thread, key!);
  if (old) await endStatement(tx, thread, old, { how: "replaced", at, seq, by });
  else if (!await hasRoomForFact(tx, thread)) {
    throw new BusError("too_large", `thread ${thread.id} is at its limit of ${MAX_STANDING} standing facts`, {
      hint: "withdraw one with `muxbus thread retract KEY`",
    });
  }
  tx.set(FACTS, [seq], { ...fact, message: { ...fact.message, mentioned: undefined } });
  tx.set(KEYS, [thread.generation, foldKey(key!)], { seq, expiresAt });
}

/** What is kept of a statement that has ended: enough to remind an agent of it. */
export function withEnding({ message }: Statement, ending: Ending): Statement {
  return {
    message: { ...message, body: firstChars(message.body, EXCERPT_CHARS), mentioned: undefined },
    ending: { ...ending, why: ending.why && firstChars(ending.why, EXCERPT_CHARS) },
  };
}

/** Ends a fact or an event of `thread`. Whoever has not got its mention yet never will. */
export async function endStatement(
  tx: Transaction,
  thread: Thread | undefined,
  statement: Statement,
  ending: Ending,
): Promise<void> {
  const { seq, key } = statement.message;
  tx.set(key === undefined ? WITHDRAWN : FACTS, [seq], withEnding(statement, ending));
  const entry = thread && key !== undefined ? [thread.generation, foldKey(key)] as [number, string] : undefined;
  if (entry && (await tx.get(KEYS, entry))?.seq === seq) tx.delete(KEYS, entry);
  await dropMentionsOf(tx, seq);
  recheckBeliefs(tx);
}

/** Ends the facts of a thread that is being removed. */
export async function endFactsOf(tx: Transaction, thread: Thread): Promise<void> {
  const entries = await values(tx, KEYS, { prefix: [thread.generation] });
  for (const fact of await factsWith(tx, entries.map(({ seq }) => seq))) {
    await endStatement(tx, thread, fact, endingOf(fact, tx.now) ?? { how: "removed", at: tx.now });
  }
}

/** Frees the keys of a thread's expired facts. Returns how many facts stand. */
export async function sweepExpired(tx: Transaction, thread: Thread): Promise<number> {
  const entries = await tx.list(KEYS, { prefix: [thread.generation] });
  const expired = entries.filter(({ value }) => (value.expiresAt ?? Infinity) <= tx.now);
  for (const { key, value } of expired) {
    // An import may have given the key to another fact earlier in this transaction, which a list does not show.
    if ((await tx.get(KEYS, key))?.seq === value.seq) tx.delete(KEYS, key);
  }
  return entries.length - expired.length;
}

/** Whether one more fact may stand in a thread. It frees the keys of the expired ones. */
export async function hasRoomForFact(tx: Transaction, thread: Thread): Promise<boolean> {
  return await sweepExpired(tx, thread) < MAX_STANDING;
}

async function factsWith(reader: Reader, seqs: number[]): Promise<Statement[]> {
  return (await Promise.all(seqs.map((seq) => reader.get(FACTS, [seq])))).flatMap((fact) => fact ?? []);
}
