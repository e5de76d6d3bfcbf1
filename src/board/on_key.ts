import type { Key } from "./keys.ts";
import { agentsInView, clamp, layOut, settle } from "./layout.ts";
import {
  type Draft,
  type Panel,
  selectedAgent,
  selectedAsk,
  shownAgents,
  shownAsks,
  type Size,
  type State,
} from "./state.ts";
import { startTyping, whileTyping } from "./input_line.ts";

/** Something that a key asks to have done outside the screen. */
export type Action =
  | { type: "quit" }
  | { type: "jump" | "approve"; agent: string }
  | Draft;

/** The state after a key, and what is to be done. */
export interface Step {
  state: State;
  action?: Action;
}

const PANELS: Panel[] = ["agents", "holds", "asks", "thread"];

/** What a key does. */
export function onKey(before: State, key: Key, size: Size): Step {
  // A failure that came while the person typed is kept, for them to read afterwards.
  const state = { ...before, status: before.input && before.status?.failed ? before.status : undefined };
  const step = state.input ? whileTyping(state, state.input, key) : whileWatching(state, key, size);
  const lost = step.state.filter !== before.filter && !selectedAgent(step.state);
  const after = lost ? { ...step.state, agent: undefined } : step.state;
  const follow = after.agent !== before.agent || after.filter !== before.filter || isInView(before, size);
  return { ...step, state: settle(after, size, follow) };
}

function whileWatching(state: State, key: Key, size: Size): Step {
  if (key.type === "paste") return refuse(state, "pasted text is ignored until a line is open");
  const name = key.type === "key" ? key.name : key.char;
  return inAnyView(state, name, size) ?? (state.view === "board" ? onBoard(state, name, size) : undefined) ?? { state };
}

function inAnyView(state: State, name: string, size: Size): Step | undefined {
  const { heights } = layOut(state, size);
  const page = Math.max(1, heights[state.focus] - 1);
  const moves = new Map([
    ...["up", "k"].map((key) => [key, -1] as const),
    ...["down", "j"].map((key) => [key, 1] as const),
    ...["home", "g"].map((key) => [key, -Infinity] as const),
    ...["end", "G"].map((key) => [key, Infinity] as const),
    ["pageup", -page],
    ["pagedown", page],
  ]);
  if (moves.has(name)) return { state: move(state, moves.get(name)!, size) };
  if (/^[1-9]$/.test(name)) {
    const agent = agentsInView(state, size)[Number(name) - 1];
    return agent ? { state: { ...state, agent: agent.id }, action: { type: "jump", agent: agent.id } } : { state };
  }
  switch (name) {
    case "enter":
      return state.focus === "asks"
        ? startAnswer(state)
        : withAgent(state, size, (agent) => ({ state, action: { type: "jump", agent } }));
    case "/":
      return { state: { ...state, input: { type: "filter", text: state.filter } } };
    case "escape":
      if (state.filter || state.previewing) {
        return { state: { ...state, ...(state.filter ? { filter: "" } : { previewing: false }) } };
      }
      return { state, action: { type: "quit" } };
    case "ctrl-c":
    case "q":
    case "Q":
      return { state, action: { type: "quit" } };
  }
}

function onBoard(state: State, name: string, size: Size): Step | undefined {
  switch (name) {
    case "tab":
    case "backtab": {
      const panels = PANELS.filter((panel) => panel !== "asks" || shownAsks(state).length > 0);
      const focus = next(panels, state.focus, name === "tab" ? 1 : -1);
      return { state: { ...state, focus, previewing: state.previewing && focus !== "thread" && focus !== "asks" } };
    }
    case "t":
    case "right":
    case "T":
    case "left": {
      const thread = next(state.threads.map(({ id }) => id), state.thread, name === "t" || name === "right" ? 1 : -1);
      return { state: { ...state, thread, threadBack: 0, previewing: false } };
    }
    case "p":
      return { state: { ...state, previewing: !state.previewing, focus: "agents" } };
    case "a":
      // On an ask, "a" is easily pressed for "answer".
      if (state.focus !== "agents") return refuse(state, "a approves an agent: tab to AGENTS first; r answers an ask");
      return withAgent(state, size, (agent) => ({ state, action: { type: "approve", agent } }));
    case "s":
      return withAgent(state, size, (agent) => startTyping(state, { type: "send", agent, text: "" }));
    case "m":
      return startTyping(state, { type: "post", thread: state.thread, text: "" });
    case "r":
      return startAnswer(state);
  }
}

function move(state: State, by: number, size: Size): State {
  const stepped = <T>(items: T[], current: T | undefined): T | undefined =>
    items[clamp(items.indexOf(current as T) + by, 0, items.length - 1)];
  switch (state.focus) {
    case "agents":
      if (Math.abs(by) === 1 && !isInView(state, size)) {
        return { ...state, agent: shownAgents(state)[state.agentTop]?.id };
      }
      return { ...state, agent: stepped(shownAgents(state).map(({ id }) => id), state.agent) };
    case "asks":
      return { ...state, ask: stepped(shownAsks(state).map(({ seq }) => seq), state.ask) };
    case "holds":
      return { ...state, holdTop: state.holdTop + by };
    case "thread":
      return { ...state, threadBack: state.threadBack - by };
  }
}

function next<T>(items: T[], current: T, by: 1 | -1): T {
  return items[(items.indexOf(current) + by + items.length) % items.length] ?? current;
}

function isInView(state: State, size: Size): boolean {
  return agentsInView(state, size).some(({ id }) => id === state.agent);
}

/** Acts on the selected agent, but only if the person can see which that is. */
function withAgent(state: State, size: Size, step: (agent: string) => Step): Step {
  const agent = selectedAgent(state);
  if (agent && (state.previewing || isInView(state, size))) return step(agent.id);
  return refuse(state, state.agent ? `${state.agent} is no longer on show; choose with ↑↓` : "no agent is selected");
}

function startAnswer(state: State): Step {
  const ask = selectedAsk(state);
  if (!ask) return refuse(state, "no ask is open");
  return startTyping({ ...state, previewing: false }, { type: "answer", ask, text: "" });
}

function refuse(state: State, text: string): Step {
  return { state: { ...state, status: { text, failed: true } } };
}
