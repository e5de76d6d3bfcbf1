import { formatIdentity } from "../agents/identity/identity.ts";
import type { AgentRow } from "../agents/status/overview.ts";
import type { Hold, Leases } from "../leases/lease.ts";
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
  asks: Message[];
  threads: Thread[];
  /** The newest messages of one thread, oldest first, and how many came before them. */
  log?: { thread: string; messages: Message[]; earlier: number };
  /** The screen of one agent's pane. */
  screen?: { agent: string; text: string };
}

/** A part of the board that the arrow keys can move in. */
export type Panel = "agents" | "holds" | "asks" | "thread";

/** What a line that is being typed is for. It is fixed when typing begins, whatever the list does meanwhile. */
export type Purpose =
  | { type: "filter" }
  | { type: "send"; agent: string }
  | { type: "post"; thread: string }
  | { type: "answer"; ask: Message };

/** A line for an agent or a thread. */
export type Draft = Exclude<Purpose, { type: "filter" }> & { text: string };

/** All that the screen is drawn from. */
export interface State extends Data {
  /** The monitor shows the agents alone. */
  view: "board" | "monitor";
  now: number;
  focus: Panel;
  /** The id of the selected agent. Only a key changes it, whether its row moves, leaves the screen or is removed. */
  agent?: string;
  /** The `seq` of the selected ask. */
  ask?: number;
  /** The first agent row on show. */
  agentTop: number;
  holdTop: number;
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
    agentTop: 0,
    holdTop: 0,
    threadBack: 0,
    filter: "",
    previewing: false,
    unsent: [],
  };
}

/** The agents that pass the filter. */
export function shownAgents({ agents = [], filter }: State): AgentRow[] {
  return agents.filter((agent) => passes(filter, agent.id, agent.state, agent.agent, agent.message, agent.info?.where));
}

/** The leases that pass the filter. */
export function shownHolds({ leases, filter }: State): Hold[] {
  return leases.holds.filter((hold) => passes(filter, hold.resource, formatIdentity(hold.holder), hold.why));
}

/** The open asks that pass the filter. */
export function shownAsks({ asks, filter }: State): Message[] {
  return asks.filter((ask) => passes(filter, ask.by.name, ask.body));
}

/** The messages of the chosen thread that pass the filter. */
export function shownMessages({ log, thread, filter }: State): Message[] {
  const messages = log?.thread === thread ? log.messages : [];
  return messages.filter(({ kind, by, resource, body }) => passes(filter, kind, by.name, resource, body));
}

/** The selected agent, if any is on show. */
export function selectedAgent(state: State): AgentRow | undefined {
  return shownAgents(state).find(({ id }) => id === state.agent);
}

/** The selected ask, if any is on show. */
export function selectedAsk(state: State): Message | undefined {
  return shownAsks(state).find(({ seq }) => seq === state.ask);
}

/** The ask that the person is reading or answering. It is shown whole, in the thread's place. */
export function openedAsk(state: State): Message | undefined {
  if (state.input?.type === "answer") return state.input.ask;
  return state.focus === "asks" ? selectedAsk(state) : undefined;
}

function passes(filter: string, ...texts: (string | null | undefined)[]): boolean {
  return !filter || texts.some((text) => text?.toLowerCase().includes(filter.toLowerCase()));
}
