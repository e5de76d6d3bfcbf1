import { startTyping, whileTyping } from "./input_line.ts";
import { distanceOf, type Key } from "./keys.ts";
import { type Layout, layOut, pageBox, rowKeys, rowsInView } from "./layout.ts";
import { clamp } from "./line.ts";
import { afterSelecting } from "./moves.ts";
import { onPage } from "./page_keys.ts";
import { onRow, openRow } from "./row_keys.ts";
import { agentKey, selectedAsk, selectedName } from "./rows.ts";
import { REACTION_MS } from "./seen_request.ts";
import { settle } from "./settle.ts";
import { type Panel, refuse, shownAsks, type Size, type State, type Step } from "./state.ts";

const PANELS: Panel[] = ["agents", "holds", "thread"];
// These only show something, or ask a question that names the agent.
const READING_KEYS = [..."o vHS"];
const ROW_KEYS = [...READING_KEYS, "enter", ..."adsRx"];

/** What a key does. */
export function onKey(before: State, key: Key, size: Size): Step {
  // A failure that came while the person typed is kept, for them to read afterwards.
  const state = { ...before, status: before.input && before.status?.failed ? before.status : undefined };
  const layout = layOut(before, size);
  const step = stepOf(state, key, layout, size);
  const refiltered = step.state.filter !== before.filter;
  const lost = refiltered && !rowKeys(layOut(step.state, size)).some((row) => row === step.state.selected);
  const after = lost ? { ...step.state, selected: undefined } : afterSelecting(before, step.state);
  const wasInView = rowsInView(before, layout).some((row) => row.key === before.selected);
  const follow = after.selected !== before.selected || refiltered || wasInView;
  return { ...step, state: settle(after, size, { byKey: true, follow }) };
}

function stepOf(state: State, key: Key, layout: Layout, size: Size): Step {
  const name = key.type === "key" ? key.name : key.type === "char" ? key.char : undefined;
  if (name === "ctrl-z") return { state, action: { type: "suspend" } };
  if (state.confirm) {
    return { state: { ...state, confirm: undefined }, action: name === "y" ? state.confirm.action : undefined };
  }
  if (state.input) return whileTyping(state, state.input, key);
  if (name === undefined) return refuse(state, "pasted text is ignored until a line is open");
  if (["q", "Q", "ctrl-c"].includes(name)) return { state, action: { type: "quit" } };
  if (name === "n" && state.view === "board") return nextInQueue(state, layout);
  if (state.page) return onPage(state, state.page, name, pageBox(size));
  return inAnyView(state, name, layout) ?? (state.view === "board" ? onBoard(state, name, layout) : undefined) ??
    { state };
}

function inAnyView(state: State, name: string, layout: Layout): Step | undefined {
  const height = state.focus === "agents" ? rowsInView(state, layout).length : layout.heights[state.focus];
  const distance = distanceOf(name, height);
  if (distance !== undefined) return { state: move(state, distance, layout) };
  if (/^[1-9]$/.test(name)) {
    const { agent, movedAt = 0 } = state.digits[Number(name) - 1] ?? {};
    if (agent === undefined) return { state };
    if (state.now < movedAt + REACTION_MS) return refuse(state, `the list has just moved: ${name} is now ${agent}`);
    return { state: { ...state, selected: agentKey(agent) }, action: { type: "jump", agent } };
  }
  switch (name) {
    case "enter":
      return onSelected(state, name, layout);
    case "/":
      return { state: { ...state, input: { type: "filter", text: state.filter } } };
    case "escape":
      if (state.filter) return { state: { ...state, filter: "" } };
      return state.previewing ? { state: { ...state, previewing: false } } : { state, action: { type: "quit" } };
  }
}

function onBoard(state: State, name: string, layout: Layout): Step | undefined {
  if (ROW_KEYS.includes(name)) {
    const answers = name === "a" || name === "d";
    if (answers && state.focus !== "agents") return refuse(state, `${name} answers an agent: tab to the agents first`);
    return onSelected(state, name, layout);
  }
  switch (name) {
    case "tab":
    case "backtab": {
      const focus = next(PANELS, state.focus, name === "tab" ? 1 : -1);
      return { state: { ...state, focus, previewing: state.previewing && focus !== "thread" } };
    }
    case "t":
    case "right":
    case "T":
    case "left": {
      const thread = next(state.threads.map(({ id }) => id), state.thread, name === "t" || name === "right" ? 1 : -1);
      const turned = { ...state, thread, threadBack: 0, previewing: false };
      // The thread may have no room on the screen.
      return { state: layout.heights.thread > 0 ? turned : { ...turned, focus: "thread" } };
    }
    case "p":
      return { state: { ...state, previewing: !state.previewing, focus: "agents" } };
    case "m":
      return startTyping(state, { type: "post", thread: state.thread, text: "" });
    case "r": {
      if (state.selected?.startsWith("ask ") && !selectedAsk(state)) return lostSelection(state);
      const ask = selectedAsk(state) ?? shownAsks(state)[0];
      return ask ? startTyping(state, { type: "answer", ask, text: "" }) : refuse(state, "no ask is open");
    }
    case "h":
      return { state: { ...state, page: { type: "history", top: Infinity } } };
    case "?":
      return { state: { ...state, page: { type: "keys", top: 0 } } };
  }
}

/** Acts on the selected row, but only if the person can see which that is. */
function onSelected(state: State, name: string, layout: Layout): Step {
  const { queue, agents } = layout.lists;
  const visible = state.previewing && layout.heights.detail > 0 ? [...queue, ...agents] : rowsInView(state, layout);
  const row = visible.find(({ key }) => key === state.selected);
  if (row?.type === "agent" && state.now < state.unsureUntil && !READING_KEYS.includes(name)) {
    return refuse(state, `the list has just moved: ${row.agent.id} is now selected`);
  }
  return row ? onRow(state, row, name) : lostSelection(state);
}

function lostSelection(state: State): Step {
  if (!state.selected) return refuse(state, "no agent is selected");
  return refuse(state, `${selectedName(state)} is no longer on show; choose with ↑↓`);
}

/** On a page, the next row is opened too, so that the queue can be worked through without leaving it. */
function nextInQueue(state: State, { lists: { queue } }: Layout): Step {
  const row = queue[(queue.findIndex(({ key }) => key === state.selected) + 1) % queue.length];
  const left: State = { ...state, page: undefined, focus: "agents" };
  if (!row) return { state: { ...left, status: { text: "nothing needs you", failed: false } } };
  const moved = { ...left, selected: row.key };
  return state.page && row.type !== "group" ? openRow(moved, row) : { state: moved };
}

function move(state: State, by: number, layout: Layout): State {
  switch (state.focus) {
    case "agents": {
      const [keys, inView] = [rowKeys(layout), rowsInView(state, layout)];
      const isLost = !inView.some(({ key }) => key === state.selected);
      if (isLost && Math.abs(by) === 1) return { ...state, selected: inView[0]?.key ?? keys[0] };
      return { ...state, selected: keys[clamp(keys.indexOf(state.selected ?? "") + by, 0, keys.length - 1)] };
    }
    case "holds":
      return { ...state, tops: { ...state.tops, holds: state.tops.holds + by } };
    case "thread":
      return { ...state, threadBack: state.threadBack - by };
  }
}

function next<T>(items: T[], current: T, by: 1 | -1): T {
  return items[(items.indexOf(current) + by + items.length) % items.length] ?? current;
}
