import {
  boxReading,
  type Cell,
  filled,
  type Retry,
  rowsOf,
  type Screen,
  type ScreenReading,
  textOf,
} from "../screen.ts";
import { readDialog, readFloatingDialog, readFoldedQuestion } from "./dialog.ts";
import { findInputBox, isBusy } from "./input_box.ts";

// What the last rows of a screen say where something else has the keyboard. These only name a refusal.
const VIEWS: [RegExp, string][] = [
  [/^ *(reverse-i-search|Find):/m, "a search"],
  [/^ *Browsing\b/m, "the choice of a prompt to rewind to"],
  [/[›»] Ask a follow-up|\bSide\b.* from main/, "a side conversation"],
  [/[›»] Viewing sub-agent|`\/root\//, "a subagent's thread"],
  [/\bclose external editor\b/, "an editor"],
  [/\benter open · n new\b/, "the command centre"],
  [/\bq close\b|\barrows\S* move\b|\benter (expand|copy)\b/, "the transcript"],
  [/\besc (· )?(back|cancel|clear|close|dismiss|exit)\b/i, "a panel"],
];

// Under this stands a stand-in for the input box, which holds a prompt back until the session has loaded.
const RESUMING = /(^|\n) *>_ OpenAI Codex .*\n(.*\n)? {2}Resuming session…$/;

/** Reads a screen of Codex. */
export function readScreen({ lines: drawn, cursor }: Screen): ScreenReading {
  const whole = drawn.map((line) => line.map(withoutSparkle));
  const lines = withoutSidebar(whole);
  const rows = rowsOf(lines);
  const box = findInputBox({ lines, cursor }, rows);
  const menu = readDialog(lines) ?? readFloatingDialog(lines) ??
    (box?.draft === "" ? readFoldedQuestion(lines.slice(0, box.top)) : undefined);
  if (menu) return { menu };
  if (box && RESUMING.test(filled(rows.slice(0, box.top)).join("\n"))) return {};
  if (box) return boxReading(box.draft, isBusy(box, lines), retryIn(rows.slice(0, box.top)));
  const end = filled(whole.map(textOf)).slice(-6).join("\n");
  const view = VIEWS.find(([pattern]) => pattern.test(end))?.[1];
  return view ? { view } : {};
}

function retryIn(above: string[]): Retry | undefined {
  const status = above.findLastIndex((row) => /^\S/.test(row));
  if (!/^\S Reconnecting\.\.\. .*\(\d/.test(above[status] ?? "")) return undefined;
  return { cause: /^ {2}└ (.+)/.exec(above[status + 1] ?? "")?.[1] ?? "reconnecting" };
}

// In a wide pane, a side conversation or a diff stands to the right of a line that runs down the whole screen.
function withoutSidebar(lines: Cell[][]): Cell[][] {
  const edges = lines.map((line) => line.findIndex(({ char, dim }) => char === "│" && dim));
  return edges.includes(-1) ? lines : lines.map((line, row) => line.slice(0, edges[row]));
}

// Where Codex knows the terminal's colours, it shades its box and lets Braille dots twinkle in the blank cells.
function withoutSparkle(cell: Cell): Cell {
  return cell.background && cell.foreground && /[\u2801-\u28ff]/.test(cell.char) ? { ...cell, char: " " } : cell;
}
