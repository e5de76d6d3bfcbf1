import { layOut, pageBox } from "./layout.ts";
import { clamp } from "./line.ts";
import { trackMoves } from "./moves.ts";
import { scrollOf } from "./pages.ts";
import { holdRows } from "./panels.ts";
import { watchRequest } from "./seen_request.ts";
import { shownMessages, type Size, type State } from "./state.ts";

/** The state after anything but a key: news from the bus, the outcome of an action, a resize or the clock. */
export function onChange(before: State, change: Partial<State>, size: Size): State {
  const state = { ...before, ...change };
  if (state.now > (state.status?.until ?? Infinity)) state.status = undefined;
  // What somebody has scrolled back to stays put as messages arrive.
  const reading = before.threadBack > 0 ? shownMessages(before).at(-1 - before.threadBack) : undefined;
  if (reading) state.threadBack = shownMessages(state).filter(({ seq }) => seq > reading.seq).length;
  return settle(state, size, { byKey: false, follow: false });
}

/**
 * Mends the selection and the scroll positions. With `follow`, a list scrolls to the selected row. Without, a list that
 * shows its top stays there: a selected agent that moves down must not scroll the urgent ones off the screen.
 */
export function settle(before: State, size: Size, { byKey, follow }: { byKey: boolean; follow: boolean }): State {
  const state = watchRequest({ ...before, selected: before.selected ?? firstRow(before, size) });
  const layout = layOut(state, size);
  const topOf = (name: "queue" | "agents"): number => {
    const [rows, height, top] = [layout.lists[name], layout.heights[name], state.tops[name]];
    const row = rows.findIndex(({ key }) => key === state.selected);
    const followed = row >= 0 && (follow || top > 0) ? clamp(top, row - height + 1, row) : top;
    return height > 0 ? clamp(followed, 0, rows.length - height) : 0;
  };
  const holds = clamp(state.tops.holds, 0, holdRows(state) - layout.heights.holds);
  const scrolled = { ...state, tops: { queue: topOf("queue"), agents: topOf("agents"), holds } };
  const { page } = state;
  return {
    ...scrolled,
    ...trackMoves(scrolled, layout, byKey),
    threadBack: clamp(state.threadBack, 0, shownMessages(state).length - 1),
    page: page && page.top < Infinity ? { ...page, top: scrollOf(state, page, pageBox(size)).top } : page,
  };
}

/** The asks may be read before the agents, which come first. */
function firstRow(state: State, size: Size): string | undefined {
  if (!state.agents) return undefined;
  const { queue, agents } = layOut(state, size).lists;
  return (queue[0] ?? agents[0])?.key;
}
