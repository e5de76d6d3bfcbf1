import { MAX_EVENTS, type SessionMemory } from "../../agents/registry/session_memory.ts";
import { dropMention, isDue, listMentions, type Mention, readMentionBody } from "../../mentions/outbox.ts";
import { agentAddress, paneAddress } from "../../mentions/recipient.ts";
import type { PaneRef } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import { counted } from "../../platform/text.ts";
import type { Reader, Transaction } from "../../store/table.ts";
import { readCursor } from "../../threads/reading/cursors.ts";
import type { Message } from "../../threads/message.ts";
import { eventCount, readMessages } from "../../threads/messages.ts";
import { readTeamEvent, teamEvents } from "../../threads/teams.ts";
import type { Thread } from "../../threads/thread.ts";
import { Briefing, PROVENANCE } from "./briefing.ts";
import { threadsOf } from "./threads.ts";

const MAX_EVENT_CHARS = 600;

/** An agent that can be told something now. */
export interface BriefedAgent {
  id: string;
  place: PaneRef | undefined;
  memory: SessionMemory;
  env: Env;
}

/** What an agent was told, if anything, and its memory afterwards. */
export interface BriefingResult {
  text?: string;
  memory: SessionMemory;
}

interface FreshEvents {
  /** Newest first. */
  messages: Message[];
  /** How many more there are. */
  unseen: number;
  memory: SessionMemory;
}

/** The mentions that are due for an agent, oldest first. */
export async function dueMentions(reader: Reader, briefed: BriefedAgent): Promise<Mention[]> {
  const filed = await Promise.all(addressesOf(briefed).map((address) => listMentions(reader, address)));
  return filed.flat().filter((mention) => isDue(mention, reader.now)).sort((a, b) => a.seq - b.seq);
}

/** Hands over `mentions` and the events that are new to the agent, as far as they fit. Each is handed over once. */
export async function takeNews(tx: Transaction, briefed: BriefedAgent, mentions: Mention[]): Promise<BriefingResult> {
  const events = await freshEvents(tx, briefed);
  if (mentions.length === 0 && events.messages.length === 0 && events.unseen === 0) return { memory: events.memory };
  const briefing = new Briefing();
  briefing.say(`muxbus has news. ${PROVENANCE}`);
  let [taken, cut] = [0, 0];
  for (const mention of mentions) {
    const message = await readMentionBody(tx, mention);
    const quote = message &&
      briefing.quote([`[thread ${message.thread}] `, { name: message.author }, " to you"], message.body);
    // A mention that would be cut only for want of room can wait for the next call.
    if (message && (!quote || (quote.cut && taken > 0))) break;
    await dropMention(tx, mention);
    briefing.add(quote ? [quote.line] : []);
    [taken, cut] = [taken + 1, cut + Number(quote?.cut ?? false)];
  }
  const waiting = mentions.length - taken;
  const quotes = waiting > 0 ? [] : quoteEvents(briefing, events.messages);
  briefing.add(quotes.map(({ line }) => line).reverse());
  const skipped = waiting > 0 ? 0 : events.messages.length - quotes.length + events.unseen;
  cut += quotes.filter((quote) => quote.cut).length;
  const missing = [
    waiting > 0 && `${counted(waiting, "more mention")}, to come next`,
    skipped > 0 && counted(skipped, "earlier event"),
    cut > 0 && `the rest of ${counted(cut, "long message")}`,
  ].filter(Boolean);
  if (missing.length > 0) {
    briefing.say(`Left out: ${missing.join("; ")}. \`muxbus thread log --all\` has the full text.`);
  }
  // Events wait their turn behind mentions, and stay new meanwhile.
  return { text: briefing.toString(), memory: waiting > 0 ? briefed.memory : events.memory };
}

/** Quotes events, given newest first, until one does not fit. */
export function quoteEvents(
  briefing: Briefing,
  events: Message[],
  maxChars: number = MAX_EVENT_CHARS,
): { line: string; cut: boolean }[] {
  const quotes = [];
  for (const { thread, by, body } of events) {
    const quote = briefing.quote([`[thread ${thread}] event from `, { name: by.name }], body, maxChars);
    if (!quote) break;
    quotes.push(quote);
  }
  return quotes;
}

/** The memory of an agent that has heard every event of its threads so far. */
export function upToDate(reader: Reader, memory: SessionMemory, threads: Thread[]): SessionMemory {
  const heard = Object.fromEntries(threads.map((thread) => [thread.generation, thread.ordinals.event ?? 0]));
  return { ...memory, heard, owed: undefined, eventCount: eventCount(reader) };
}

async function freshEvents(reader: Reader, briefed: BriefedAgent): Promise<FreshEvents> {
  const { id, memory } = briefed;
  const fresh: FreshEvents = { messages: [], unseen: 0, memory };
  if (memory.eventCount === eventCount(reader)) return fresh;
  const threads = await threadsOf(reader, briefed);
  const addresses = addressesOf(briefed);
  for (const thread of memory.heard ? threads : []) {
    const read = (await readCursor(reader, id, thread)).event?.ordinal ?? 0;
    const count = (thread.ordinals.event ?? 0) - Math.max(memory.heard?.[thread.generation] ?? 0, read);
    const limit = Math.min(Math.max(count, 0), MAX_EVENTS);
    const newest = await readMessages(reader, thread, "event", { from: [0, 0], limit, reverse: true });
    for (const from of memory.owed?.[thread.generation] ?? []) {
      const [message] = await readMessages(reader, thread, "event", { from, limit: 1 });
      if (message?.seq === from[1] && message.ordinal > read) newest.push(message);
    }
    fresh.unseen += Math.max(count - limit, 0);
    fresh.messages.push(...newest.filter(({ by }) => by.name !== id));
  }
  const ofTeam = (await teamEvents(reader, id, threads)).filter(({ number }) => number > (memory.eventCount ?? number));
  for (const event of ofTeam.slice(0, MAX_EVENTS)) {
    const found = await readTeamEvent(reader, event);
    const read = found && (await readCursor(reader, id, found.thread)).event?.ordinal;
    if (found && found.message.ordinal > (read ?? 0)) fresh.messages.push(found.message);
  }
  return {
    messages: fresh.messages.filter(({ mentioned }) => !mentioned?.some((to) => addresses.includes(to)))
      .sort((a, b) => b.seq - a.seq),
    unseen: fresh.unseen + Math.max(ofTeam.length - MAX_EVENTS, 0),
    memory: upToDate(reader, memory, threads),
  };
}

function addressesOf({ id, place }: BriefedAgent): string[] {
  return [agentAddress(id), ...(place ? [paneAddress(place)] : [])];
}
