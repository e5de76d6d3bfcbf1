import type { Request } from "../agents/control/approve.ts";
import type { HistoryEntry } from "../agents/history/entry.ts";
import { formatIdentity } from "../agents/identity/identity.ts";
import type { FailureKind } from "../agents/registry/failure.ts";
import type { AgentRow } from "../agents/status/overview.ts";
import type { Hold, Leases } from "../leases/lease.ts";
import type { Preview } from "../ops/panes/show.ts";
import type { Answer } from "../panes/typing/approval.ts";
import type { OpenAsk } from "../ops/asks/list.ts";
import type { Message } from "../threads/message.ts";
import type { Thread } from "../threads/thread.ts";

/** The size of the terminal. */
export interface Size {
  columns: number;
  rows: number;
}

/** What was last read from the bus. */
export interface Data {
  /** Absent until the first read. */
  agents?: AgentRow[];
  /** Each lease once, even if it has several resources. */
  leases: Leases;
  asks: OpenAsk[];
  threads: Thread[];
  /** The newest messages of one thread, oldest first, and how many came before them. */
  log?: { thread: string; messages: Message[]; earlier: number };
  /** The screen of one agent's pane. */
  screen?: { agent: string } & Preview;
  /** The answer of one agent's last finished turn, and what the reader must know about it. */
  result?: { agent: string; text: string; finished?: number; notes: string[] };
  /** The history of one agent, or of all. */
  history?: { agent?: string; entries: HistoryEntry[]; notes: string[] };
}

/** A part of the board that the arrow keys can move in. */
export type Panel = "agents" | "holds" | "thread";

/** What the agents that share a row have in common. */
export type Group = FailureKind | "dead";

/** Something to read that takes the whole screen. `top` is its first row on show; Infinity keeps to what is newest. */
export type Page =
  & { top: number }
  & (
    | { type: "dialog"; agent: string; pointer?: string }
    | { type: "result"; agent: string }
    | { type: "history"; agent?: string }
    | { type: "ask"; ask: Message }
    | { type: "keys" }
  );

/** What a line that is being typed is for. It is fixed when typing begins, whatever the list does meanwhile. */
export type Purpose =
  | { type: "filter" }
  | { type: "send"; agent: string }
  | { type: "post"; thread: string }
  | { type: "answer"; ask: Message };

/** A line for an agent or a thread. */
export type Draft = Exclude<Purpose, { type: "filter" }> & { text: string };

/** Something that a key asks to have done outside the screen. It names its agents, and never a place in the list. */
export type Action =
  | { type: "quit" }
  | { type: "suspend" }
  | { type: "jump"; agent: string }
  | { type: "approve"; agent: string; answer: Answer; seen: Request }
  | { type: "stop"; agent: string; force: boolean }
  | { type: "resume"; agents: string[] }
  | { type: "dismiss"; agents: AgentRow[] }
  | Draft;

/** The state after a key, and what is to be done. */
export interface Step {
  state: State;
  action?: Action;
}

/** The selected agent's request, as the person has had it before them. `seen_request.ts` has the rules. */
export interface Seen extends Request {
  agent: string;
  /** The agent's screen has been read, so without a `menu` it shows none. */
  hasScreen: boolean;
  /** `replaced`: this request has gone, and not by the person's answer. */
  stage: "open" | "answered" | "replaced";
  /** No answer is taken before this time. */
  readyAt: number;
}

/** All that the screen is drawn from. */
export interface State extends Data {
  /** The monitor shows the agents alone. */
  view: "board" | "monitor";
  now: number;
  focus: Panel;
  /** The key of the selected row. Only a key changes it, whether the row moves, leaves the screen or is removed. */
  selected?: string;
  /** The first row on show in each list. */
  tops: Record<"queue" | "agents" | "holds", number>;
  unfolded: Group[];
  /** The agent that each digit jumps to, and when that last changed. */
  digits: { agent?: string; movedAt: number }[];
  /** The keys of all rows, and each earlier order that the person may still have in mind. */
  order: { rows: string[]; formers: { rows: string[]; until: number }[] };
  /** Until then no key acts on the selected agent: the list moved just before the key that selected it. */
  unsureUntil: number;
  seen?: Seen;
  page?: Page;
  /** An action that waits for a `y`. */
  confirm?: { question: string; action: Action };
  thread: string;
  /** How many messages the thread is scrolled back. */
  threadBack: number;
  filter: string;
  previewing: boolean;
  input?: Purpose & { text: string };
  /** The lines that were refused, oldest first. */
  unsent: Draft[];
  /** The outcome of the last action. It shows until the next key, or until `until` if that is sooner. */
  status?: { text: string; failed: boolean; until?: number };
}

/** The state before anything has been read. */
export function initialState(view: State["view"], thread: string, now: number): State {
  const data = { leases: { holds: [], queue: [] }, asks: [], threads: [] };
  return {
    ...data,
    view,
    now,
    thread,
    focus: "agents",
    tops: { queue: 0, agents: 0, holds: 0 },
    unfolded: [],
    digits: [],
    order: { rows: [], formers: [] },
    unsureUntil: 0,
    threadBack: 0,
    filter: "",
    previewing: false,
    unsent: [],
  };
}

/** The agents that pass the filter. */
export function shownAgents({ agents = [], filter }: State): AgentRow[] {
  return agents.filter(({ id, state, failure, agent, message, info }) =>
    passes(filter, id, state, failure, agent, message, info?.where)
  );
}

/** The leases that pass the filter. */
export function shownHolds({ leases, filter }: State): Hold[] {
  return leases.holds.filter((hold) => passes(filter, hold.resource, formatIdentity(hold.holder), hold.why));
}

/** The open asks that pass the filter. */
export function shownAsks({ asks, filter }: State): OpenAsk[] {
  return asks.filter((ask) => passes(filter, ask.by.name, ask.body));
}

/** The messages of the chosen thread that pass the filter. */
export function shownMessages({ log, thread, filter }: State): Message[] {
  const messages = log?.thread === thread ? log.messages : [];
  return messages.filter(({ kind, by, resource, body }) => passes(filter, kind, by.name, resource, body));
}

/** The step of a key that does nothing, and says why. */
export function refuse(state: State, text: string): Step {
  return { state: { ...state, status: { text, failed: true } } };
}

function passes(filter: string, ...texts: (string | null | undefined)[]): boolean {
  return !filter || texts.some((text) => text?.toLowerCase().includes(filter.toLowerCase()));
}
