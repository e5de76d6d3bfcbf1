import { entryLabel } from "../agents/history/wording.ts";
import type { Effect, MenuOption } from "../harnesses/screen.ts";
import { formatMoment } from "../platform/local_time.ts";
import type { Style } from "../platform/style.ts";
import { collapse } from "../platform/text.ts";
import { askContent, resultContent, screenContent } from "./detail.ts";
import { clamp, fit, type Line, lineWidth, type Span, span, styled, wrap, wrapText } from "./line.ts";
import { shortNames } from "./names.ts";
import { type Box, column, type Content, GAP, range } from "./panels.ts";
import type { Page, State } from "./state.ts";

const EFFECTS: Record<Effect, [words: string, style: Style]> = {
  allow: ["once", "green"],
  widen: ["lasting", "yellow"],
  deny: ["deny", "red"],
};

const KEYS: [keys: string, effect: string][] = [
  ["↑ ↓ k j", "move or scroll, as do PageUp, PageDown, g and G"],
  ["n", "go to the next row that needs you"],
  ["o, space", "open the row: its dialog, its answer, the ask, or the folded agents"],
  ["enter, 1-9", "jump to the agent's pane; in a dialog, choose an option"],
  ["a, d", "approve the agent's request this once, or deny it"],
  ["v", "read the agent's last answer"],
  ["p", "preview the agent's pane"],
  ["s", "send the agent a prompt"],
  ["R, S", "resume the agent, or stop it"],
  ["x", "dismiss a failure, an answer or the dead"],
  ["h, H", "show the history of all agents, or of this one"],
  ["r", "answer the selected ask, or the oldest"],
  ["m", "post in the thread"],
  ["t T → ←", "show the next or the previous thread"],
  ["tab", "move in the agents, the holds or the thread"],
  ["/", "filter every panel"],
  ["esc", "go back, or quit"],
  ["q, ctrl-c", "quit"],
];

/** The open page, scrolled. A dialog's options stay below the rows that scroll. */
export function pagePanel(state: State, page: Page, box: Box): Content {
  const [{ rows, note, ...heading }, pinned] = [contentOf(state, page, box.width), pinnedRows(state, box)];
  const height = box.height - pinned.length;
  const { top } = scrollOf(state, page, box);
  const shown = rows.slice(top, top + height);
  const place = shown.length < rows.length ? `rows ${range(top, shown.length, rows.length)}` : "";
  return { ...heading, note: [note, place].filter(Boolean).join(", "), rows: [...shown, ...pinned] };
}

/** The first row of a page that is on show, and the furthest that it can scroll. */
export function scrollOf(state: State, page: Page, box: Box): { top: number; last: number } {
  const { rows } = contentOf(state, page, box.width);
  const height = box.height - pinnedRows(state, box).length;
  const last = Math.max(0, rows.length - height);
  // The options are listed below in any case, so they must not push the question off the screen.
  const [start] = page.top < Infinity ? [] : optionsOf(state).map(({ key, label }) => `${key}. ${label.slice(0, 10)}`);
  const first = start
    ? rows.findLastIndex((row) => row.some(({ text }) => text.replace(/^\D*/, "").startsWith(start)))
    : -1;
  return { top: clamp(first < 0 ? page.top : first - Math.ceil(height * 0.7), 0, last), last };
}

/** The options of the dialog on the open page. */
export function optionsOf({ page, screen }: State): MenuOption[] {
  return page?.type === "dialog" && screen?.agent === page.agent ? screen.menu?.options ?? [] : [];
}

function contentOf(state: State, page: Page, width: number): Content {
  switch (page.type) {
    case "dialog":
      return screenContent(state, page.agent, width);
    case "result":
      return resultContent(state, page.agent, width);
    case "ask":
      return askContent(page.ask, width);
    case "history":
      return { title: "HISTORY", subject: page.agent, note: "last 24 hours", rows: historyRows(state, page, width) };
    case "keys": {
      const rows = KEYS.map(([keys, effect]) => [span(` ${keys.padEnd(11)}`, "cyan", "bold"), span(effect)]);
      return { title: "KEYS", note: "", rows };
    }
  }
}

function pinnedRows(state: State, { width, height }: Box): Line[] {
  const { page, screen, seen } = state;
  if (page?.type !== "dialog" || screen?.agent !== page.agent) return [];
  const options = optionsOf(state);
  const isNew = seen?.stage === "replaced" || state.now < (seen?.readyAt ?? 0);
  const effectWidth = column(options.map(({ effect }) => effect ? `${EFFECTS[effect][0]}  ` : ""));
  const rows = options.map(({ key, label, checked, effect }) => {
    const pointed = key === page.pointer;
    const head = [
      span(`${pointed ? "▸" : " "}${key.padEnd(3)}`, "cyan", "bold"),
      ...fit(effect ? [span(...EFFECTS[effect])] : [], effectWidth),
    ];
    const text = span(`${checked === undefined ? "" : checked ? "[x] " : "[ ] "}${label}`, pointed && "inverse");
    const indent = [span(" ".repeat(4 + effectWidth))];
    return wrap([text], width - 4 - effectWidth, options.length * 4 < height ? 2 : 1)
      .map((row, index) => [...index === 0 ? head : indent, ...row]).map((row) => isNew ? styled(row, "dim") : row);
  });
  // The question keeps half of a small screen, and the options then follow the pointer.
  const room = Math.max(1, Math.floor(height * 0.6) - 1);
  const first = Math.max(0, options.findIndex(({ key }) => key === page.pointer) - room + 1);
  const more = rows.length > room ? [span(`${range(first, room, rows.length)} `, "dim")] : [];
  const heading = [noticeOf(state), ...more];
  const rule = span("─".repeat(Math.max(0, width - lineWidth(heading))), "dim");
  return [[...heading, rule], ...rows.slice(first, first + room).flat()].slice(0, height);
}

function noticeOf({ screen, seen, now }: State): Span {
  if (!screen?.menu) return span(" no dialog is open ", "dim");
  if (screen.menu.options.length === 0) return span(" its options cannot be read; enter jumps to the pane ", "yellow");
  if (seen?.stage === "replaced") return span(" THE DIALOG HAS CHANGED: read it, then press o ", "yellow", "inverse");
  return now < (seen?.readyAt ?? 0) ? span(" one moment ", "dim") : span(" CHOOSE ", "bold", "cyan");
}

function historyRows({ history, now }: State, { agent }: Page & { type: "history" }, width: number): Line[] {
  if (!history || history.agent !== agent) return [];
  if (history.entries.length === 0) return wrapText("nothing has happened", width, "dim");
  const names = shortNames(history.entries.map(({ id }) => id), Math.floor(width * 0.25));
  const entries = history.entries.map((entry) => (
    { ...entry, time: entry.isOpen ? "now" : formatMoment(entry.at, now), label: entryLabel(entry) }
  ));
  const [timeWidth, nameWidth] = [column(entries.map(({ time }) => time)), column([...names.values()])];
  const labelWidth = column(entries.map(({ label }) => label.text));
  const rows = entries.map(({ time, id, label, text }) => [
    span(` ${time.padStart(timeWidth)}`, "dim"),
    GAP,
    ...fit([span(names.get(id)!)], nameWidth),
    GAP,
    ...fit([span(label.text, label.style)], labelWidth),
    GAP,
    span(collapse(text ?? "")),
  ]);
  return [...history.notes.flatMap((note) => wrapText(note, width, "yellow")), ...rows];
}
