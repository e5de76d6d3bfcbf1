import {
  boxReading,
  type Cell,
  filled,
  lastRules,
  rowsOf,
  type Screen,
  type ScreenReading,
  trimmedText,
  withoutArgumentsHint,
} from "../screen.ts";
import { readDialog } from "./dialog.ts";

const RULE = /^─{8,}$/;
const SIGN = /^([❯!])(?: |$)/;
const SIDEBAR_EDGE = /^[^│]+│(?=─{8,}$)/;
const WORKING = /^ [●◉◎○] (?!Waiting for background)/;
const LOADING = /^ [●◉◎○] Loading\b/;
const PENDING = /^ {3}└ \[(?:pending|queued)\b/;
const SHELL_HINT = "Execute shell command";
const TABS = /^ {1,2}Current +.*\[[\w ]+\]/;

/** Footers under a box that stays on the screen, though the next key does not go to it. */
const FOOTER_VIEWS: [RegExp, string][] = [
  [/any key close/, "its help"],
  [/ctrl\+e text editor/, "the keys that follow Ctrl-X"],
];

/** Reads a screen of Copilot CLI. */
export function readScreen(screen: Screen): ScreenReading {
  const rows = rowsOf(screen.lines);
  const sidebar = SIDEBAR_EDGE.exec(rows.findLast((row) => SIDEBAR_EDGE.test(row)) ?? "")?.[0];
  const lines = sidebar ? screen.lines.map(besideSidebar(sidebar.length)) : screen.lines;
  const box = readBox({ ...screen, lines });
  // Only the cursor tells which of the two has the keyboard.
  if (box && sidebar && !screen.cursor) return { view: "the sidebar" };
  return box ?? readDialog(lines) ?? (TABS.test(rows[0] ?? "") ? { view: "another tab" } : {});
}

// A wide character in the sidebar moves its edge to an earlier cell.
function besideSidebar(width: number): (line: Cell[]) => Cell[] {
  return (line) => line.slice(line.slice(0, width).findLastIndex(({ char }) => char === "│") + 1);
}

// The cursor is hidden while the terminal has no focus, and the box takes keys all the same.
function readBox({ lines, cursor }: Screen): ScreenReading | undefined {
  const rows = rowsOf(lines);
  const [top, bottom] = lastRules(rows, RULE) ?? [];
  if (top === undefined || bottom === undefined) return undefined;
  const footer = filled(rows.slice(bottom + 1));
  const [first = "", ...rest] = rows.slice(top + 1, bottom);
  if (!/^ \S/.test(footer[0] ?? "") || footer.some((row) => !row.startsWith(" "))) return undefined;
  if (cursor && (cursor.row <= top || cursor.row >= bottom)) return undefined;
  if (first.startsWith("(reverse-i-search)")) return { view: "a search of earlier prompts" };
  const sign = SIGN.exec(first)?.[1];
  if (!sign || rest.some((row) => /^ ?\S/.test(row))) return undefined;
  const view = FOOTER_VIEWS.find(([pattern]) => pattern.test(footer[0]!))?.[1];
  if (view) return { view };

  const text = withoutArgumentsHint(trimmedText(lines.slice(top + 1, bottom).map((line) => line.slice(2))));
  const draft = sign === "!" ? `!${text === SHELL_HINT ? "" : text}` : text;
  const queued = filled(rows.slice(0, top)).slice(-3).some((row) => PENDING.test(row));
  // It draws the box before it has started, with the spinner of a turn. A prompt that is given then waits.
  if (!queued && LOADING.test(footer[0]!)) return {};
  return { ...boxReading(draft, queued || WORKING.test(footer[0]!)), ...(queued && { queued }) };
}
