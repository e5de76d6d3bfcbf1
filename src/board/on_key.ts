import type { Key } from "./keys.ts";
import { clamp, layOut, settle } from "./layout.ts";
import { graphemes } from "./line.ts";
import {
  type Panel,
  type Purpose,
  selectedAgent,
  selectedAsk,
  shownAgents,
  shownAsks,
  type Size,
  type State,
} from "./state.ts";

/** Something that a key asks to have done outside the screen. */
export type Action =
  | { type: "quit" }
  | { type: "jump" | "approve"; agent: string }
  | Exclude<Purpose, { type: "filter" }> & { text: string };

/** The state after a key, and what is to be done. */
export interface Step {
  state: State;
  action?: Action;
}

const PANELS: Panel[] = ["agents", "holds", "asks", "thread"];

/** What a key does. */
export function onKey(before: State, key: Key, size: Size): Step {
  const state = { ...before, status: undefined };
  const name = key.type === "key" ? key.name : key.type === "char" ? key.char : "";
  if (name === "ctrl-c") {
    return state.input ? onKey(state, { type: "key", name: "escape" }, size) : { state, action: { type: "quit" } };
  }
  const step = state.input
    ? whileTyping(state, state.input, key)
    : inAnyView(state, name, size) ?? (state.view === "board" ? onBoard(state, name) : undefined) ?? { state };
  return { ...step, state: settle(step.state, size) };
}

function whileTyping(state: State, input: NonNullable<State["input"]>, key: Key): Step {
  const edited = (text: string): Step => ({
    state: { ...state, input: { ...input, text }, filter: input.type === "filter" ? text : state.filter },
  });
  if (key.type !== "key") return edited(input.text + (key.type === "char" ? key.char : key.text));
  switch (key.name) {
    case "backspace":
      return edited(graphemes(input.text).slice(0, -1).join(""));
    case "ctrl-w":
      return edited(input.text.replace(/\S*\s*$/, ""));
    case "ctrl-u":
      return edited("");
    case "escape":
      return { state: { ...edited("").state, input: undefined } };
    case "enter":
      return {
        state: { ...state, input: undefined },
        action: input.type !== "filter" && input.text.trim() ? input : undefined,
      };
    default:
      return { state };
  }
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
  if (moves.has(name)) return { state: move(state, moves.get(name)!) };
  if (/^[1-9]$/.test(name)) {
    const agent = Number(name) <= heights.agents ? shownAgents(state)[state.agentTop + Number(name) - 1] : undefined;
    return agent ? { state: { ...state, agent: agent.id }, action: { type: "jump", agent: agent.id } } : { state };
  }
  switch (name) {
    case "enter":
      return state.focus === "asks"
        ? startAnswer(state)
        : withAgent(state, (agent) => ({ state, action: { type: "jump", agent } }));
    case "/":
      return { state: { ...state, input: { type: "filter", text: state.filter } } };
    case "escape":
      if (state.filter || state.previewing) {
        return { state: { ...state, ...(state.filter ? { filter: "" } : { previewing: false }) } };
      }
      return { state, action: { type: "quit" } };
    case "q":
    case "Q":
      return { state, action: { type: "quit" } };
  }
}

function onBoard(state: State, name: string): Step | undefined {
  switch (name) {
    case "tab":
    case "backtab": {
      const panels = PANELS.filter((panel) => panel !== "asks" || shownAsks(state).length > 0);
      const focus = next(panels, state.focus, name === "tab" ? 1 : -1);
      return { state: { ...state, focus, previewing: state.previewing && focus !== "thread" } };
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
      return withAgent(state, (agent) => ({ state, action: { type: "approve", agent } }));
    case "s":
      return withAgent(state, (agent) => ({ state: { ...state, input: { type: "send", agent, text: "" } } }));
    case "m":
      return { state: { ...state, input: { type: "post", thread: state.thread, text: "" } } };
    case "r":
      return startAnswer(state);
  }
}

function move(state: State, by: number): State {
  const stepped = <T>(items: T[], current: T | undefined): T | undefined =>
    items[clamp(items.indexOf(current as T) + by, 0, items.length - 1)];
  switch (state.focus) {
    case "agents":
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

function withAgent(state: State, step: (agent: string) => Step): Step {
  const agent = selectedAgent(state);
  return agent ? step(agent.id) : { state: { ...state, status: { text: "no agent is selected", failed: true } } };
}

function startAnswer(state: State): Step {
  const ask = selectedAsk(state);
  if (!ask) return { state: { ...state, status: { text: "no ask is open", failed: true } } };
  return { state: { ...state, input: { type: "answer", ask, text: "" } } };
}
