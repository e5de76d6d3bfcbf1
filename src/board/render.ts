import { formatClockSeconds } from "../platform/local_time.ts";
import { footer } from "./footer.ts";
import { type Layout, layOut } from "./layout.ts";
import { fit, type Line, lineWidth, span, spread } from "./line.ts";
import { agentPanel, askPanel, type Box, type Content, holdPanel } from "./panels.ts";
import { askTextPanel, previewPanel, threadPanel } from "./reading_panels.ts";
import { openedAsk, type Size, type State } from "./state.ts";
import { summarize } from "../agents/status/summary.ts";

type Name = keyof Layout["heights"];

const PANELS: Record<Name, (state: State, box: Box) => Content> = {
  agents: agentPanel,
  holds: holdPanel,
  asks: askPanel,
  preview: previewPanel,
  thread: threadPanel,
};

/** The whole screen: exactly `rows` lines of exactly `columns` columns. */
export function render(state: State, size: Size): Line[] {
  const layout = layOut(state, size);
  const stack = (names: Name[], width: number): Line[] =>
    names.flatMap((name) => panel(state, name, { width, height: layout.heights[name] }));
  const left = stack(
    layout.right ? ["agents", "holds", "asks"] : ["agents", "holds", "asks", "preview", "thread"],
    layout.left,
  );
  const right = layout.right ? stack(["preview", "thread"], layout.right) : [];
  const body = Array.from({ length: layout.body }, (_, row) => [
    ...fit(left[row] ?? [], layout.left),
    ...(layout.right ? [span(" │ ", "dim"), ...right[row] ?? []] : []),
  ]);
  const lines = [title(state, size.columns), ...body, ...footer(state, size.columns)];
  return lines.slice(0, size.rows).map((line) => fit(line, size.columns));
}

function title(state: State, width: number): Line {
  const counts = summarize(state.agents ?? [], state.asks.length)
    .flatMap(({ text, style }, index) => [span(index === 0 ? "  " : " · ", "dim"), span(text, style, "bold")]);
  const filter = state.filter ? [span(`  /${state.filter}`, "cyan")] : [];
  const unsent = state.unsent.length > 0 ? [span(`  ${state.unsent.length} unsent`, "yellow", "bold")] : [];
  return spread([span(" muxbus ", "inverse", "bold"), ...counts, ...unsent, ...filter], [
    span(`${formatClockSeconds(state.now)} `, "dim"),
  ], width);
}

function panel(state: State, name: Name, box: Box): Line[] {
  if (box.height <= 0) return [];
  const ask = name === "thread" ? openedAsk(state) : undefined;
  const { note, rows } = ask ? askTextPanel(ask, box) : PANELS[name](state, box);
  const subject = ask ? `#${ask.seq}` : name === "thread" ? state.thread : name === "preview" ? state.agent : undefined;
  const focused = state.focus === name && state.view === "board";
  const heading = [
    span(` ${ask ? "ASK" : name.toUpperCase()} `, "bold", focused && "cyan"),
    span(subject ? `${subject} ` : "", "bold"),
    span(note ? `${note} ` : "", "dim"),
  ];
  const length = Math.max(0, box.width - lineWidth(heading));
  const rule = focused ? span("━".repeat(length), "cyan") : span("─".repeat(length), "dim");
  return [[...heading, rule], ...Array.from({ length: box.height }, (_, row) => rows[row] ?? [])].map((line) =>
    fit(line, box.width)
  );
}
