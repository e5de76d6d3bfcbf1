import { MAX_EVENTS, type SessionMemory } from "../../agents/registry/session_memory.ts";
import type { Reader } from "../../store/table.ts";
import { markEnded, stands } from "../../threads/facts/marks.ts";
import type { Message } from "../../threads/message.ts";
import { eventCount, readMessages } from "../../threads/messages.ts";
import { readCursor } from "../../threads/reading/cursors.ts";
import { factsHeardBy, readTeamEvent, teamEvents } from "../../threads/teams.ts";
import type { Thread } from "../../threads/thread.ts";
import { type BriefedAgent, isMentionedIn } from "./briefed_agent.ts";
import { threadsOf } from "./threads.ts";

/** The events that are new to an agent and still stand, and its memory once it has been told them. */
export interface FreshEvents {
  /** Newest first. */
  messages: Message[];
  /** How many more there are. */
  unseen: number;
  memory: SessionMemory;
}

/** The memory of an agent that has heard every event of its threads so far. */
export function upToDate(reader: Reader, memory: SessionMemory, threads: Thread[]): SessionMemory {
  const heard = Object.fromEntries(threads.map((thread) => [thread.generation, thread.ordinals.event ?? 0]));
  return { ...memory, heard, owed: undefined, hasMoved: undefined, eventCount: eventCount(reader) };
}

/** The events that an agent has not heard. While the bus has no new event, this reads nothing. */
export async function freshEvents(reader: Reader, briefed: BriefedAgent): Promise<FreshEvents> {
  const { id, memory } = briefed;
  if (memory.eventCount === eventCount(reader)) return { messages: [], unseen: 0, memory };
  const threads = await threadsOf(reader, briefed);
  const messages: Message[] = [];
  let unseen = 0;
  for (const thread of memory.heard ? threads : []) {
    const read = (await readCursor(reader, id, thread)).event?.ordinal ?? 0;
    const count = (thread.ordinals.event ?? 0) - Math.max(memory.heard?.[thread.generation] ?? 0, read);
    const limit = Math.min(Math.max(count, 0), MAX_EVENTS);
    const newest = await readMessages(reader, thread, "event", { from: [0, 0], limit, reverse: true });
    for (const from of memory.owed?.[thread.generation] ?? []) {
      const [message] = await readMessages(reader, thread, "event", { from, limit: 1 });
      if (message?.seq === from[1] && message.ordinal > read) newest.push(message);
    }
    unseen += Math.max(count - limit, 0);
    messages.push(...newest.filter(({ by }) => by.name !== id));
  }
  const ofTeam = (await teamEvents(reader, id, threads)).filter(({ number }) => number > (memory.eventCount ?? number));
  for (const event of ofTeam.slice(0, MAX_EVENTS)) {
    const found = await readTeamEvent(reader, event);
    const read = found && (await readCursor(reader, id, found.thread)).event?.ordinal;
    if (found && found.message.ordinal > (read ?? 0)) messages.push(found.message);
  }
  unseen += Math.max(ofTeam.length - MAX_EVENTS, 0);
  // No flood of events hides a new fact, and an agent that has moved is told all the facts of its new thread.
  for (const { message, number = 0 } of unseen > 0 || memory.hasMoved ? await factsHeardBy(reader, id, threads) : []) {
    if (message.by.name === id || messages.some(({ seq }) => seq === message.seq)) continue;
    const isNew = number > (memory.eventCount ?? number);
    if (isNew || (memory.hasMoved && message.thread === threads[0]?.id)) messages.push(message);
    if (isNew && unseen > 0) unseen--;
  }
  return {
    messages: (await markEnded(reader, messages))
      .filter((message) => stands(message) && !isMentionedIn(briefed, message))
      .sort((a, b) => b.seq - a.seq),
    unseen,
    memory: upToDate(reader, memory, threads),
  };
}
