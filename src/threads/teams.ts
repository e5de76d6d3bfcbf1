// A team is a lead and the workers that it spawned. Its members hear each other's events, whichever threads they are
// in. An agent that was spawned and has spawned others is in two teams.
import { withFormerIds } from "../agents/registry/agent.ts";
import { storedAgent } from "../agents/registry/records.ts";
import { DAY } from "../platform/duration.ts";
import type { Reader, Table, Transaction } from "../store/table.ts";
import { findThread } from "./catalog.ts";
import { byAge, standingAmong, standingFacts, type Statement } from "./facts/facts.ts";
import type { Message } from "./message.ts";
import { eventCount, type Position, readMessages } from "./messages.ts";
import type { Thread } from "./thread.ts";

/** Where an event of a team is. */
export interface TeamEvent {
  /** Its number among all the events of the bus. */
  number: number;
  /** The id of its author's record. */
  author: string;
  thread: string;
  position: Position;
}

/** The newest events of each team, oldest first. */
const TEAM_EVENTS: Table<[lead: string], { events: TeamEvent[] }> = { name: "team" };

/** The seqs of each team's facts, oldest first. Some may have ended. */
export const TEAM_FACTS: Table<[lead: string], { seqs: number[] }> = { name: "team-facts" };

const MAX_KEPT = 100;
const MAX_FACTS = 200;
// Finding the ended facts in a list takes a read for each, so it is done only at every twentieth length.
const WEED_EVERY = 20;
const KEPT_MS = 7 * DAY;
const SWEEP_BATCH = 100;

/** Lists an event for the teams of its author, in the transaction that has just appended it. */
export async function shareWithTeams(tx: Transaction, { thread, at, seq }: Message, author: string): Promise<void> {
  const event: TeamEvent = { number: eventCount(tx), author, thread, position: [at, seq] };
  for (const lead of await leadsOf(tx, author)) {
    const { events = [] } = await tx.get(TEAM_EVENTS, [lead]) ?? {};
    tx.set(TEAM_EVENTS, [lead], { events: [...events, event].slice(-MAX_KEPT) });
  }
}

/** Lists a fact for the teams of its author, for as long as it stands. */
export async function shareFact(tx: Transaction, { message, team }: Statement): Promise<void> {
  for (const lead of team?.leads ?? []) {
    const listed = (await tx.get(TEAM_FACTS, [lead]))?.seqs.filter((seq) => seq !== message.ends) ?? [];
    const kept = listed.length % WEED_EVERY
      ? listed
      : (await standingAmong(tx, listed)).map((fact) => fact.message.seq);
    tx.set(TEAM_FACTS, [lead], { seqs: [...kept, message.seq].slice(-MAX_FACTS) });
  }
}

/** The facts that stand in `threads`, and those that the teammates of the agent `id` stated elsewhere. Oldest first. */
export async function factsHeardBy(reader: Reader, id: string, threads: Thread[]): Promise<Statement[]> {
  const lists = await Promise.all((await leadsOf(reader, id)).map((lead) => reader.get(TEAM_FACTS, [lead])));
  const own = withFormerIds(id, await storedAgent(reader, id));
  const ofTeam = (await standingAmong(reader, [...new Set(lists.flatMap((list) => list?.seqs ?? []))]))
    .filter(({ message, team }) => !own.includes(team!.author) && !threads.some(({ id }) => id === message.thread));
  return [...await standingFacts(reader, threads), ...ofTeam].sort(byAge);
}

/** The events that the teammates of the agent `id` have posted outside `threads`, newest first. */
export async function teamEvents(reader: Reader, id: string, threads: Thread[]): Promise<TeamEvent[]> {
  const lists = await Promise.all((await leadsOf(reader, id)).map((lead) => reader.get(TEAM_EVENTS, [lead])));
  const byNumber = new Map(lists.flatMap((list) => list?.events ?? []).map((event) => [event.number, event]));
  const own = withFormerIds(id, await storedAgent(reader, id));
  return [...byNumber.values()]
    .filter(({ author, thread }) => !own.includes(author) && !threads.some(({ id }) => id === thread))
    .sort((a, b) => b.number - a.number);
}

/** The message of a team's event with its thread, unless it has been pruned or its thread removed. */
export async function readTeamEvent(
  reader: Reader,
  { thread: id, position }: TeamEvent,
): Promise<{ message: Message; thread: Thread } | undefined> {
  const thread = await findThread(reader, id);
  const [message] = thread ? await readMessages(reader, thread, "event", { from: position, limit: 1 }) : [];
  return thread && message?.seq === position[1] ? { message, thread } : undefined;
}

/** Deletes a batch of the lists of teams that have long been silent. */
export async function sweepTeams(tx: Transaction): Promise<void> {
  const silent = (await tx.list(TEAM_EVENTS)).filter(({ value }) =>
    value.events.at(-1)!.position[0] < tx.now - KEPT_MS
  );
  for (const { key } of silent.slice(0, SWEEP_BATCH)) tx.delete(TEAM_EVENTS, key);
}

/** The ids under which an agent's teams are listed. A worker keeps the id that its lead had when it was spawned. */
export async function leadsOf(reader: Reader, id: string): Promise<string[]> {
  const agent = await storedAgent(reader, id);
  const above = agent?.lead ? withFormerIds(agent.lead, await storedAgent(reader, agent.lead)) : [];
  return [...new Set([...withFormerIds(id, agent), ...above])];
}
