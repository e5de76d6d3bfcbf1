import { MAX_EVENTS } from "../../agents/registry/session_memory.ts";
import type { Reader } from "../../store/table.ts";
import { markEnded, stands } from "../../threads/facts/marks.ts";
import type { Message } from "../../threads/message.ts";
import { byPosition } from "../../threads/messages.ts";
import { CEILING, DEFAULT_BOUNDS, readWindow } from "../../threads/reading/window.ts";
import { readTeamEvent, teamEvents } from "../../threads/teams.ts";
import { GLOBAL, type Thread } from "../../threads/thread.ts";
import { type BriefedAgent, isMentionedIn } from "./briefed_agent.ts";

const SHOWN_EVENTS = 5;
const SHOWN_NOTES = 3;

/** The newest messages of some sort, newest first, and how many of that sort are recent. */
export interface Recent {
  messages: Message[];
  count: number;
}

/** The events of an agent's threads and of its teammates that still stand, other than facts. */
export async function recentEvents(reader: Reader, id: string, threads: Thread[]): Promise<Recent> {
  const window = await readWindow(reader, threads, ["event"], { ...DEFAULT_BOUNDS, limit: MAX_EVENTS });
  const ofTeam = (await teamEvents(reader, id, threads))
    .filter(({ position: [at] }) => at >= reader.now - DEFAULT_BOUNDS.since);
  const found = await Promise.all(ofTeam.slice(0, MAX_EVENTS).map((event) => readTeamEvent(reader, event)));
  const read = [...window.messages, ...found.flatMap((event) => event?.message ?? [])];
  const standing = (await markEnded(reader, read.filter(({ key }) => key === undefined))).filter(stands);
  const unread = window.recent - window.messages.length + ofTeam.length - found.length;
  return { messages: newest(standing, SHOWN_EVENTS), count: standing.length + unread };
}

/** The notes of an agent's own thread, other than answers and those that reach it as mentions. */
export async function latestNotes(reader: Reader, briefed: BriefedAgent, thread: Thread | undefined): Promise<Recent> {
  // The steps of one job run may be days apart, while `global` is everybody's.
  const since = thread?.id === GLOBAL ? DEFAULT_BOUNDS.since : CEILING.since;
  const window = await readWindow(reader, thread ? [thread] : [], ["note"], { since, limit: MAX_EVENTS });
  const notes = window.messages
    .filter((note) => note.answers === undefined && note.ends === undefined && !isMentionedIn(briefed, note));
  return { messages: newest(notes, SHOWN_NOTES), count: notes.length + window.recent - window.messages.length };
}

function newest(messages: Message[], count: number): Message[] {
  return messages.toSorted((a, b) => byPosition(b, a)).slice(0, count);
}
