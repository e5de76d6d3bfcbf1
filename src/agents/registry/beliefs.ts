// Which events each agent has been told, so that its hooks can tell it when one no longer stands. They are kept apart
// from its record, which every hook call rewrites and which may expire while the agent lives.
import { DAY } from "../../platform/duration.ts";
import type { Reader, Table, Transaction } from "../../store/table.ts";
import { storedAgent } from "./records.ts";

/** An event as it is told to somebody. */
export interface Told {
  seq: number;
  /** Set if the event states a fact. */
  key?: string;
  expiresAt?: number;
}

/** A fact that an agent has been told. */
export interface FactBelief {
  seq: number;
  expiresAt?: number;
  /** A hook has quoted it, so it is no news. */
  briefed?: true;
}

/** What an agent has been told, and has not heard the end of. Both lists are oldest first. */
export interface Beliefs {
  facts: FactBelief[];
  /** The seqs of the events that have no key. */
  events: number[];
}

/** The most facts that are kept for one agent. Both lists together fit in one stored value. */
export const MAX_FACT_BELIEFS: number = 800;

/** The most events with no key that are kept for one agent. */
export const MAX_EVENT_BELIEFS: number = 1000;

const BELIEFS: Table<[agent: string], Beliefs & { at: number }> = { name: "beliefs" };

const CHANGES = "belief";
const KEPT_MS = 30 * DAY;
const SWEEP_BATCH = 100;

/** What an agent believes. */
export async function readBeliefs(reader: Reader, agent: string): Promise<Beliefs> {
  return await reader.get(BELIEFS, [agent]) ?? { facts: [], events: [] };
}

/** Stores what an agent believes. */
export function saveBeliefs(tx: Transaction, agent: string, { facts, events }: Beliefs): void {
  if (facts.length + events.length === 0) return tx.delete(BELIEFS, [agent]);
  tx.set(BELIEFS, [agent], {
    facts: facts.slice(-MAX_FACT_BELIEFS),
    events: events.slice(-MAX_EVENT_BELIEFS),
    at: tx.now,
  });
}

/** `beliefs` with some more events. */
export function withTold(beliefs: Beliefs, told: Told[], briefed?: true): Beliefs {
  const facts = new Map(beliefs.facts.map((fact) => [fact.seq, fact]));
  const events = new Set(beliefs.events);
  for (const { seq, key, expiresAt } of told) {
    if (key === undefined) events.add(seq);
    else facts.set(seq, { seq, expiresAt, briefed: briefed ?? facts.get(seq)?.briefed });
  }
  return { facts: [...facts.values()], events: [...events] };
}

/** `beliefs` without the events that have these seqs. */
export function withoutSeqs({ facts, events }: Beliefs, seqs: number[]): Beliefs {
  return { facts: facts.filter(({ seq }) => !seqs.includes(seq)), events: events.filter((seq) => !seqs.includes(seq)) };
}

/** Whether an agent believes an event. */
export function believes({ facts, events }: Beliefs, seq: number): boolean {
  return events.includes(seq) || facts.some((fact) => fact.seq === seq);
}

/** Records that an agent has learnt events in some other way than from its hooks. */
export async function believe(tx: Transaction, agent: string, told: Told[]): Promise<void> {
  saveBeliefs(tx, agent, withTold(await readBeliefs(tx, agent), told));
  // One of them may expire, or may have ended since it was read.
  recheckBeliefs(tx);
}

/** Makes each agent's next hook check what the agent believes. */
export function recheckBeliefs(tx: Transaction): void {
  tx.next(CHANGES);
}

/** How often {@link recheckBeliefs} was called. It comes with every access, so asking costs no read. */
export function beliefChanges(reader: Reader): number {
  return reader.counter(CHANGES);
}

/** Lets an agent's beliefs follow it to a new id. */
export async function renameBeliefs(tx: Transaction, from: string, to: string): Promise<void> {
  const beliefs = await readBeliefs(tx, from);
  tx.delete(BELIEFS, [from]);
  saveBeliefs(tx, to, beliefs);
}

/** Deletes a batch of the beliefs of agents that are long gone. */
export async function sweepBeliefs(tx: Transaction): Promise<void> {
  const old = (await tx.list(BELIEFS)).filter(({ value }) => value.at < tx.now - KEPT_MS);
  for (const { key } of old.slice(0, SWEEP_BATCH)) if (!await storedAgent(tx, key[0])) tx.delete(BELIEFS, key);
}
