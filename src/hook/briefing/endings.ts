// Telling an agent that something which it was told no longer stands. No such notice is dropped: one that does not fit
// is given by its key alone, or stays due for the next call.
import { beliefChanges, type Beliefs } from "../../agents/registry/beliefs.ts";
import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import { counted } from "../../platform/text.ts";
import type { Reader } from "../../store/table.ts";
import { findThread } from "../../threads/catalog.ts";
import { type Ending, endingOf, FACTS, standingFact, withdrawnAmong } from "../../threads/facts/facts.ts";
import type { Message } from "../../threads/message.ts";
import { type Briefing, briefName, type Label } from "./briefing.ts";
import { quoteEvent } from "./quotes.ts";

const MAX_OLD_CHARS = 120;
const MAX_NEW_CHARS = 600;
// Room for a notice with its reason or the start of its replacement, and for a line of keys after it.
const ROOM_FOR_NOTICE = 900;
const ROOM_FOR_EVENT = 450;

/** Something that an agent believes, and that has ended. Only the seq is known of one that has since been pruned. */
export interface EndedBelief {
  seq: number;
  message?: Message;
  ending?: Ending;
  /** The fact that stands under its key now. */
  successor?: Message;
}

/** What {@link tellEndings} said. */
export interface ToldEndings {
  /** The seqs of what the agent no longer believes. */
  ended: number[];
  successors: Message[];
  /** How many notices are still due. */
  waiting: number;
}

/** Whether anything that an agent believes can have ended since its beliefs were last checked. It costs no read. */
export function mayHaveEnded(reader: Reader, { checked }: SessionMemory): boolean {
  return checked?.changes !== beliefChanges(reader) || reader.now >= (checked.until ?? Infinity);
}

/** The memory of an agent that has `beliefs`, and is due `waiting` more notices. */
export function afterCheck(reader: Reader, memory: SessionMemory, beliefs: Beliefs, waiting: number): SessionMemory {
  const until = waiting > 0 ? 0 : Math.min(...beliefs.facts.map(({ expiresAt }) => expiresAt ?? Infinity));
  return { ...memory, checked: { changes: beliefChanges(reader), until: until === Infinity ? undefined : until } };
}

/** What has ended among an agent's beliefs: the events with no key, then the facts. */
export async function endedBeliefs(reader: Reader, beliefs: Beliefs): Promise<EndedBelief[]> {
  const facts = await Promise.all(beliefs.facts.map(async ({ seq }): Promise<EndedBelief[]> => {
    const fact = await reader.get(FACTS, [seq]);
    if (!fact) return [{ seq }];
    const [{ message }, ending] = [fact, endingOf(fact, reader.now)];
    if (!ending) return [];
    const thread = await findThread(reader, message.thread);
    const successor = thread && (await standingFact(reader, thread, message.key!))?.message;
    return [{ seq, message, ending, successor }];
  }));
  const events = await withdrawnAmong(reader, beliefs.events);
  return [...events.map(({ message, ending }) => ({ seq: message.seq, message, ending })), ...facts.flat()];
}

/** Adds the notices to a briefing, each with the fact that has taken its place unless `isShown` says that the agent gets it anyway. */
export function tellEndings(
  briefing: Briefing,
  due: EndedBelief[],
  isShown: (fact: Message) => boolean,
): ToldEndings {
  const successors: Message[] = [];
  let done = 0;
  for (const { message, ending, successor } of due) {
    if (!message || !ending) break;
    if (done > 0 && briefing.room < (message.key === undefined ? ROOM_FOR_EVENT : ROOM_FOR_NOTICE)) break;
    const notice = briefing.quote(labelOf(message, ending), message.body, MAX_OLD_CHARS);
    if (!notice) break;
    done++;
    const why = ending.why ? briefing.quote("the reason given", ending.why, MAX_OLD_CHARS * 2) : undefined;
    const isNew = successor && !isShown(successor) && !successors.some(({ seq }) => seq === successor.seq);
    const next = isNew ? quoteEvent(briefing, successor, MAX_NEW_CHARS) : undefined;
    if (next) successors.push(next.message);
    briefing.add([notice, why, next].flatMap((quote) => quote?.line ?? []));
  }
  const named = nameEnded(briefing, due.slice(done));
  const ended = [...due.slice(0, done), ...named].map(({ seq }) => seq);
  return { ended, successors, waiting: due.length - ended.length };
}

/** The part of a last line that announces the notices which are still due. */
export function describeWaiting(waiting: number): string | false {
  return waiting > 0 && `${counted(waiting, "more ending")}, to come next`;
}

/** Lists as many facts as fit by their keys and numbers. An event with no key is known only by its text, so it waits. */
function nameEnded(briefing: Briefing, due: EndedBelief[]): EndedBelief[] {
  const start = "- These no longer stand (`muxbus thread facts` lists what does): ";
  const [named, names]: [EndedBelief[], string[]] = [[], []];
  let room = briefing.room - start.length;
  for (const belief of due.filter(({ message }) => !message || message.key !== undefined)) {
    const name = `${belief.message ? briefName(belief.message.key!) : "fact"} #${belief.seq}`;
    if ((room -= name.length + 2) < 0) break;
    named.push(belief);
    names.push(name);
  }
  if (named.length > 0) briefing.say(start + names.join(", "));
  return named;
}

function labelOf({ thread, key, seq }: Message, { how, by }: Ending): Label {
  const what = key === undefined ? ["event"] : ["fact ", { name: key }];
  const cause = how === "removed" ? ["its thread was removed"] : by ? [`${how} by `, { name: by.name }] : [how];
  return [`[thread ${thread}] `, ...what, ` #${seq} no longer stands (`, ...cause, "). It said"];
}
