import type { AgentRow } from "../agents/status/overview.ts";
import { waitingFor } from "../leases/lease.ts";
import { type Panel, shownAgents, shownAsks, shownHolds, shownMessages, type Size, type State } from "./state.ts";

const TWO_COLUMNS_FROM = 120;
const GUTTER = 3;

/** How the screen is shared out. Heights leave out each panel's heading, and a panel with none is not drawn. */
export interface Layout {
  /** The width of the agents, the holds and the asks. */
  left: number;
  /** The width of the thread and the preview if they stand beside those, or 0 if they stand below. */
  right: number;
  heights: Record<Panel | "preview", number>;
  /** The rows between the title and the footer. */
  body: number;
}

/** Rows at the foot of the screen, for the keys, the input line and the outcome of an action. */
const FOOTER_ROWS: number = 2;

/** Shares out the screen. */
export function layOut(state: State, { columns, rows }: Size): Layout {
  const body = Math.max(0, rows - 1 - FOOTER_ROWS);
  const none = { agents: 0, holds: 0, asks: 0, thread: 0, preview: 0 };
  if (state.view === "monitor") return { left: columns, right: 0, body, heights: { ...none, agents: body - 1 } };
  const beside = columns >= TWO_COLUMNS_FROM;
  const share = (panel: Panel): number => Math.max(1, Math.floor(body / (state.focus === panel ? 3 : beside ? 5 : 7)));
  const holds = Math.min(Math.max(1, holdRows(state)), share("holds"));
  const asks = Math.min(shownAsks(state).length, share("asks"));
  const rest = body - (holds + 1) - (asks > 0 ? asks + 1 : 0) - 1;
  const wanted = Math.max(1, shownAgents(state).length);
  if (beside) {
    const left = Math.min(Math.floor(columns * 0.53), 110);
    const preview = state.previewing ? Math.floor(body / 2) : 0;
    const thread = body - 1 - (preview > 0 ? preview + 1 : 0);
    return {
      left,
      right: columns - left - GUTTER,
      body,
      heights: { agents: Math.min(wanted, rest), holds, asks, thread, preview },
    };
  }
  const agents = Math.max(
    1,
    Math.min(wanted, Math.round((rest - 1) * (state.previewing || state.focus === "thread" ? 0.3 : 0.6))),
  );
  const below = Math.max(0, rest - agents - 1);
  return {
    left: columns,
    right: 0,
    body,
    heights: { ...none, agents, holds, asks, [state.previewing ? "preview" : "thread"]: below },
  };
}

/** Mends the selections and scroll positions. With `follow`, the list scrolls to the selected agent. */
export function settle(state: State, size: Size, follow: boolean): State {
  const [agents, asks] = [shownAgents(state), shownAsks(state)];
  const agent = state.agent ?? agents[0]?.id;
  const ask = asks.some(({ seq }) => seq === state.ask) ? state.ask : asks[0]?.seq;
  const focus = state.focus === "asks" && asks.length === 0 ? "agents" : state.focus;
  const { heights } = layOut({ ...state, focus }, size);
  const row = agents.findIndex(({ id }) => id === agent);
  const top = follow && row >= 0 ? clamp(state.agentTop, row - heights.agents + 1, row) : state.agentTop;
  return {
    ...state,
    agent,
    ask,
    focus,
    agentTop: clamp(top, 0, agents.length - heights.agents),
    holdTop: clamp(state.holdTop, 0, holdRows(state) - heights.holds),
    threadBack: clamp(state.threadBack, 0, shownMessages(state).length - 1),
  };
}

/** The state after anything but a key: news from the bus, the outcome of an action, a resize or the clock. */
export function onChange(before: State, change: Partial<State>, size: Size): State {
  const state = { ...before, ...change };
  if (state.now > (state.status?.until ?? Infinity)) state.status = undefined;
  // What somebody has scrolled back to stays put as messages arrive.
  const reading = before.threadBack > 0 ? shownMessages(before).at(-1 - before.threadBack) : undefined;
  if (reading) state.threadBack = shownMessages(state).filter(({ seq }) => seq > reading.seq).length;
  // A list that shows its top stays there: a selected agent that moves down must not scroll the blocked ones off the screen.
  return settle(state, size, state.agentTop > 0);
}

/** The agents whose rows are on the screen. */
export function agentsInView(state: State, size: Size): AgentRow[] {
  return shownAgents(state).slice(state.agentTop, state.agentTop + Math.max(0, layOut(state, size).heights.agents));
}

/** `value` within bounds. The lower one wins if they cross. */
export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}

function holdRows(state: State): number {
  const holds = shownHolds(state);
  const queues = new Set(
    holds.map(({ resource }) => resource).filter((name) => waitingFor(name, state.leases.queue).length > 0),
  );
  return holds.length + queues.size;
}
