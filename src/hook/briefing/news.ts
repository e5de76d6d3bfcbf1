import { readBeliefs, saveBeliefs, type Told, withoutSeqs, withTold } from "../../agents/registry/beliefs.ts";
import { dropMention, isDue, listMentions, type Mention, readMentionBody } from "../../mentions/outbox.ts";
import { counted } from "../../platform/text.ts";
import type { Reader, Transaction } from "../../store/table.ts";
import type { Message } from "../../threads/message.ts";
import { addressesOf, type BriefedAgent, type BriefingResult } from "./briefed_agent.ts";
import { Briefing, PROVENANCE } from "./briefing.ts";
import { afterCheck, describeWaiting, endedBeliefs, mayHaveEnded, tellEndings } from "./endings.ts";
import { type FreshEvents, freshEvents } from "./fresh_events.ts";
import { quoteEvents } from "./quotes.ts";

const MAX_EVENT_CHARS = 600;

/** What one part of the news said. */
interface Part {
  told: Told[];
  /** How many of its messages were cut short. */
  cut: number;
  /** What it left out, in words. */
  missing: (string | false)[];
}

const NOTHING: Part = { told: [], cut: 0, missing: [] };

/** The mentions that are due for an agent, oldest first. */
export async function dueMentions(reader: Reader, briefed: BriefedAgent): Promise<Mention[]> {
  const filed = await Promise.all(addressesOf(briefed).map((address) => listMentions(reader, address)));
  return filed.flat().filter((mention) => isDue(mention, reader.now)).sort((a, b) => a.seq - b.seq);
}

/**
 * Hands over what no longer stands, then `mentions`, then the facts and events that are new to the agent, as far as they
 * fit. Each is handed over once.
 */
export async function takeNews(tx: Transaction, briefed: BriefedAgent, mentions: Mention[]): Promise<BriefingResult> {
  const fresh = await freshEvents(tx, briefed);
  const mustCheck = mayHaveEnded(tx, briefed.memory);
  if (!mustCheck && mentions.length + fresh.messages.length + fresh.unseen === 0) return { memory: fresh.memory };
  const before = await readBeliefs(tx, briefed.id);
  const briefing = new Briefing(tx.now);
  const heading = `muxbus has news. ${PROVENANCE}`;
  briefing.say(heading);
  const briefedBefore = before.facts.filter((fact) => fact.briefed);
  const isShown = (fact: Message): boolean => [...mentions, ...briefedBefore].some(({ seq }) => seq === fact.seq);
  const endings = tellEndings(briefing, mustCheck ? await endedBeliefs(tx, before) : [], isShown);
  const hasEndings = endings.ended.length > 0;
  const ofMentions = await takeMentions(tx, briefing, mentions, hasEndings);
  const known = withTold(withoutSeqs(before, endings.ended), [...endings.successors, ...ofMentions.told], true);
  const briefedFacts = known.facts.filter((fact) => fact.briefed).map(({ seq }) => seq);
  const events = { ...fresh, messages: fresh.messages.filter(({ seq }) => !briefedFacts.includes(seq)) };
  // Events wait their turn behind endings and mentions, and stay new meanwhile.
  const mustWait = endings.waiting + ofMentions.waiting > 0 || (hasEndings && briefing.room < MAX_EVENT_CHARS);
  const ofEvents = mustWait ? NOTHING : tellEvents(briefing, events);
  const cut = ofMentions.cut + ofEvents.cut;
  const missing = [
    describeWaiting(endings.waiting),
    ...ofMentions.missing,
    ...ofEvents.missing,
    cut > 0 && `the rest of ${counted(cut, "long message")}`,
  ].filter(Boolean);
  if (missing.length > 0) {
    briefing.say(`Left out: ${missing.join("; ")}. \`muxbus thread log --all\` has the full text.`);
  }
  const beliefs = withTold(known, ofEvents.told, true);
  const text = briefing.toString() === heading ? undefined : briefing.toString();
  if (text) saveBeliefs(tx, briefed.id, beliefs);
  return { text, memory: afterCheck(tx, mustWait ? briefed.memory : fresh.memory, beliefs, endings.waiting) };
}

async function takeMentions(
  tx: Transaction,
  briefing: Briefing,
  mentions: Mention[],
  isCrowded: boolean,
): Promise<Part & { waiting: number }> {
  const told: Told[] = [];
  let [taken, cut] = [0, 0];
  for (const mention of mentions) {
    const message = await readMentionBody(tx, mention);
    const quote = message &&
      briefing.quote([`[thread ${message.thread}] `, { name: message.author }, " to you"], message.body);
    // A mention that would be cut only for want of room can wait for the next call.
    if (message && (!quote || (quote.cut && (taken > 0 || isCrowded)))) break;
    await dropMention(tx, mention);
    briefing.add(quote ? [quote.line] : []);
    if (message?.event) told.push({ ...message.event, seq: message.seq });
    [taken, cut] = [taken + 1, cut + Number(quote?.cut ?? false)];
  }
  const waiting = mentions.length - taken;
  return { told, cut, waiting, missing: [waiting > 0 && `${counted(waiting, "more mention")}, to come next`] };
}

/** Facts have the first call on the room. */
function tellEvents(briefing: Briefing, { messages, unseen }: FreshEvents): Part {
  const facts = messages.filter(({ key }) => key !== undefined);
  const events = messages.filter(({ key }) => key === undefined);
  const factQuotes = quoteEvents(briefing, facts, MAX_EVENT_CHARS);
  const eventQuotes = quoteEvents(briefing, events, MAX_EVENT_CHARS);
  const quotes = [...factQuotes, ...eventQuotes].sort((a, b) => a.message.seq - b.message.seq);
  briefing.add(quotes.map(({ line }) => line));
  const [factsLeft, eventsLeft] = [facts.length - factQuotes.length, events.length - eventQuotes.length + unseen];
  return {
    told: quotes.map(({ message }) => message),
    cut: quotes.filter(({ cut }) => cut).length,
    missing: [
      factsLeft > 0 && `${counted(factsLeft, "fact")} (\`muxbus thread facts\`)`,
      eventsLeft > 0 && counted(eventsLeft, "earlier event"),
    ],
  };
}
