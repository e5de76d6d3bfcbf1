import type { AgentRow } from "../agents/status/overview.ts";
import { detailPanel } from "./detail.ts";
import { widthOf } from "./line.ts";
import { type Box, holdRows } from "./panels.ts";
import { type Lists, listsOf, type Row } from "./rows.ts";
import { shownMessages, type Size, type State } from "./state.ts";

const TWO_COLUMNS_FROM = 140;
const GUTTER = 3;
const FOOTER_ROWS = 2;
// From this height on, a long list of agents leaves a third of the screen to the other panels.
const TALL = 30;
// A detail that nobody has asked for shows only if it gets this many rows.
const MIN_DETAIL = 4;

/** A part of the screen with a heading of its own. */
export type Part = keyof Lists | "detail" | "holds" | "thread";

/** How the screen is shared out. Heights leave out each part's heading, and a part with none is not drawn. */
export interface Layout {
  lists: Lists;
  heights: Record<Part, number>;
  /** The width of the detail. */
  left: number;
  /** The width of the holds and the thread if they stand beside the detail, or 0 if they stand below it. */
  right: number;
}

/** The room below the title and one heading, and above the footer. A page has all of it. */
export function pageBox({ columns, rows }: Size): Box {
  return { width: columns, height: Math.max(0, rows - 2 - FOOTER_ROWS) };
}

/**
 * Shares out the rows, in this order: what the person has opened, the whole queue, its selected text, a little of everything
 * else that has content, the other agents, the detail, and the rest. The lists are always as wide as the screen.
 */
export function layOut(state: State, size: Size): Layout {
  const body = pageBox(size).height + 1;
  const lists = listsOf(state, body - 3);
  const room = new Room(body);
  const whole = { lists, heights: room.heights, left: size.columns, right: 0 };
  const agents = lists.agents.length || (lists.queue.length > 0 ? 0 : 1);
  if (state.view === "monitor") return room.give("agents", agents), whole;

  const [holds, messages] = [holdRows(state), shownMessages(state).length];
  const beside = size.columns >= TWO_COLUMNS_FROM && holds + messages > 0;
  const left = beside ? Math.floor((size.columns - GUTTER) / 2) : size.columns;
  const detail = detailPanel(state, { width: left, height: body })?.rows.length ?? 0;
  const isOpened = state.previewing || state.input?.type === "answer";
  const inAgents = lists.agents.some(({ key }) => key === state.selected);

  room.give(inAgents ? "agents" : "queue", Math.min(1, inAgents ? agents : lists.queue.length));
  if (isOpened) room.give("detail", Math.min(detail, Math.floor(body * 0.6)));
  if (state.focus === "holds") room.give("holds", Math.min(Math.max(1, holds), Math.floor(body / 3)));
  if (state.focus === "thread") room.give("thread", Math.floor(body / 2));
  room.give("queue", lists.queue.length);
  room.give("detail", Math.min(detail, rowsForCutText(state, lists, size.columns)));
  room.give("agents", Math.min(agents, 4));
  room.give("holds", Math.min(holds, 2));
  room.give("thread", Math.min(messages, 2));
  const { queue } = room.heights;
  const kept = body >= TALL ? Math.floor(body / 3) : 0;
  room.give("agents", Math.min(agents, body - kept - (queue > 0 ? queue + 1 : 0) - 1));

  const below = room.free + room.taken("detail", "holds", "thread");
  if (beside && Math.min(detail, below) > MIN_DETAIL && detail + holds + messages + 3 > below) {
    const side = new Room(below);
    side.give("holds", Math.min(holds, Math.floor(below / (messages > 0 && state.focus !== "holds" ? 3 : 1.5))));
    side.give("thread", Infinity);
    const heights = { ...side.heights, queue, agents: room.heights.agents, detail: below - 1 };
    return { lists, heights, left, right: size.columns - left - GUTTER };
  }
  if (isOpened || room.free > Math.min(detail, MIN_DETAIL)) room.give("detail", detail);
  room.give("holds", Math.min(holds, room.heights.holds + Math.ceil(room.free / (messages > 2 ? 2 : 1))));
  room.give("thread", messages);
  room.give("agents", agents);
  room.give("thread", 1);
  room.give("holds", Math.max(1, holds));
  room.give("thread", Infinity);
  return whole;
}

/** The rows of both lists that are on the screen. */
export function rowsInView({ tops }: State, { lists, heights }: Layout): Row[] {
  return (["queue", "agents"] as const).flatMap((name) => lists[name].slice(tops[name], tops[name] + heights[name]));
}

/** The keys of the rows of both lists, from the top. */
export function rowKeys({ lists }: Layout): string[] {
  return [...lists.queue, ...lists.agents].map(({ key }) => key);
}

/** The agents that the digits 1 to 9 jump to: the first on the screen. */
export function numberedAgents(state: State, layout: Layout): AgentRow[] {
  return rowsInView(state, layout).flatMap((row) => row.type === "agent" ? [row.agent] : []).slice(0, 9);
}

/** How many rows it takes to show what the queue's selected row has no room for. A key may be about to approve it. */
function rowsForCutText({ selected }: State, { queue }: Lists, columns: number): number {
  const row = queue.find(({ key }) => key === selected);
  const text = row?.type === "agent" ? row.agent.message ?? "" : row?.type === "ask" ? row.ask.body : "";
  const width = widthOf(text.slice(0, columns * MIN_DETAIL));
  return width > columns * 0.45 ? Math.min(MIN_DETAIL, Math.ceil(width / (columns * 0.9))) : 0;
}

/** Rows that are handed out until none is left. */
class Room {
  readonly heights: Record<Part, number> = { queue: 0, agents: 0, detail: 0, holds: 0, thread: 0 };
  free: number;

  constructor(rows: number) {
    this.free = rows;
  }

  /** Makes a part as high as `height`, as far as there is room. Its first row takes another for the heading. */
  give(part: Part, height: number): void {
    const heading = this.heights[part] === 0 ? 1 : 0;
    const more = Math.min(height - this.heights[part], this.free - heading);
    if (more <= 0) return;
    this.heights[part] += more;
    this.free -= more + heading;
  }

  taken(...parts: Part[]): number {
    return parts.reduce((sum, part) => sum + (this.heights[part] && this.heights[part] + 1), 0);
  }
}
