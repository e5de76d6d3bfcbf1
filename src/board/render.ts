import { summarize } from "../agents/status/summary.ts";
import { formatClockSeconds } from "../platform/local_time.ts";
import { detailPanel } from "./detail.ts";
import { footer } from "./footer.ts";
import { type Layout, layOut, pageBox, type Part } from "./layout.ts";
import { fit, type Line, lineWidth, span, spread } from "./line.ts";
import { listPanels } from "./list_panels.ts";
import { pagePanel } from "./pages.ts";
import { type Box, type Content, holdPanel } from "./panels.ts";
import type { Size, State } from "./state.ts";
import { threadPanel } from "./thread_panel.ts";

/** The whole screen: exactly `rows` lines of exactly `columns` columns. */
export function render(state: State, size: Size): Line[] {
  const [box, layout] = [pageBox(size), layOut(state, size)];
  const parts = state.page ? framed(pagePanel(state, state.page, box), box, true) : panels(state, layout, size.columns);
  const body = Array.from({ length: box.height + 1 }, (_, row) => parts[row] ?? []);
  const foot = footer(state, layout, size.columns);
  // A question must be seen before it is answered, however low the window.
  const lines = [...[title(state, size.columns), ...body].slice(0, Math.max(0, size.rows - foot.length)), ...foot];
  return lines.slice(0, size.rows).map((line) => fit(line, size.columns));
}

function panels(state: State, layout: Layout, width: number): Line[] {
  const { heights, lists, left, right } = layout;
  const inQueue = lists.agents.length === 0
    ? lists.queue.length > 0
    : lists.queue.some(({ key }) => key === state.selected);
  const focus = state.view === "monitor" ? undefined : state.focus === "agents" && inQueue ? "queue" : state.focus;
  const part = (name: Part, width: number, content: (state: State, box: Box) => Content | undefined): Line[] => {
    const box = { width, height: heights[name] };
    return box.height > 0 ? framed(content(state, box)!, box, name === focus) : [];
  };
  const { queue, agents } = listPanels(state, layout, width);
  const detail = part("detail", left, detailPanel);
  const others = [...part("holds", right || width, holdPanel), ...part("thread", right || width, threadPanel)];
  const below = right
    ? detail.map((row, index) => [...row, span(" │ ", "dim"), ...others[index] ?? []])
    : [...detail, ...others];
  return [...part("queue", width, () => queue), ...part("agents", width, () => agents), ...below];
}

function title(state: State, width: number): Line {
  const counts = summarize(state.agents ?? [], state.asks.length)
    .flatMap(({ text, style }, index) => [span(index === 0 ? " " : " · ", "dim"), span(text, style, "bold")]);
  const filter = state.filter ? [span(` /${state.filter} `, "cyan")] : [];
  const unsent = state.unsent.length > 0 ? [span(` ${state.unsent.length} unsent `, "yellow", "bold")] : [];
  const [name, news] = [span(" muxbus ", "inverse", "bold"), [...unsent, ...filter, ...counts]];
  return spread(lineWidth([name, ...news]) > width ? news : [name, ...news], [
    span(`${formatClockSeconds(state.now)} `, "dim"),
  ], width);
}

function framed({ title, subject, note, rows }: Content, box: Box, focused: boolean): Line[] {
  const heading = [
    span(` ${title} `, "bold", focused && "cyan"),
    span(subject ? `${subject} ` : "", "bold"),
    span(note ? `${note} ` : "", "dim"),
  ];
  const length = Math.max(0, box.width - lineWidth(heading));
  const rule = focused ? span("━".repeat(length), "cyan") : span("─".repeat(length), "dim");
  return [[...heading, rule], ...Array.from({ length: box.height }, (_, row) => rows[row] ?? [])].map((line) =>
    fit(line, box.width)
  );
}
