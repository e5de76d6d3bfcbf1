// The full-screen input box, and the signs that it lacks the keyboard though it is still drawn:
//
//   ┃
//   ┃  the draft
//   ┃
//   ┃  Build · Model Provider      shaded under a floating dialog; "Model" is muted while a leader key is pending
//   ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀     blank in a transparent theme
//    the footer                    never at the left edge, where a shell or the debug console would write
import { countdownMs } from "../failures.ts";
import {
  boxReading,
  type Cell,
  type Cursor,
  filled,
  joinRows,
  type Retry,
  type Screen,
  type ScreenReading,
  textOf,
  trimmedText,
} from "../screen.ts";
import { besideBar, isVisible, paragraphTop, sameColour, sidebarColumn } from "./panel.ts";

/** The hint in an empty box. */
export const PLACEHOLDER: RegExp = /^(Ask anything|Run a command)(…|\.\.\.)\s"[^"]*"?$/;

/** The signs of a running turn, under the box. */
export const BUSY: RegExp = /\besc (again )?(to )?interrupt\b|(^|\s)([■⬝]{8}|\[⋯\])/;

// Older releases have a second space in place of the dot.
const BEFORE_MODEL = /^ {2}(\S[^·]*· *|\S+ {2})(?=\S)/;
const SHELL_MODE = /^ {2}Shell(\s{2}|\s*$)/;

/** Reads the full-screen input box. Gives nothing unless it is whole, and the lowest thing on the screen. */
export function readInputBox({ lines, cursor }: Screen): ScreenReading | undefined {
  const rows = lines.map(textOf);
  const last = rows.findLastIndex((row) => /^ +┃/.test(row));
  const bar = rows[last]?.indexOf("┃") ?? -1;
  const [edge = "", ...footer] = rows.slice(last + 1);
  if (last < 0 || footer.some((row) => /^\S/.test(row))) return undefined;
  const right = new RegExp(`^ {${bar}}╹▀+`).exec(edge)?.[0].length ?? sidebarColumn(lines);
  if (!/^( *╹▀+)?\s*$/.test(edge.slice(0, right))) return undefined;
  if (filled(footer.map((row) => row.slice(0, right))).length === 0) return undefined;

  // A completion list stands on the box, with the same bar but a narrower margin.
  const top = rows.findLastIndex((row, index) => index < last && !/^ *┃( {2}|\s*$)/.test(row.slice(0, right))) + 1;
  const [above = [], ...inside] = lines.slice(top, last + 1).map((line) => besideBar(line, bar, right));
  // In a narrow pane each word of the label wraps by itself.
  const labelTop = paragraphTop(inside, inside.length - 1);
  if (labelTop < 2 || above.some(isVisible) || !inside.at(-1)?.some(isVisible)) return undefined;
  const [text, label] = [inside.slice(0, labelTop - 1), inside[labelTop]!];

  const shell = SHELL_MODE.test(textOf(label));
  const model = label[shell ? 2 : BEFORE_MODEL.exec(textOf(label))?.[0].length ?? -1];
  // A floating dialog shades the label, or else lies over it in a colour of its own.
  if (!model || model.shaded || model.background !== label[0]?.background) return undefined;
  if (cursor && (cursor.row <= top || cursor.row > top + text.length)) return undefined;
  // It would swallow Enter.
  if (sameColour(label.find(({ char }) => char === "·"), model)) return { view: "a pending leader key" };

  const within = cursor && { row: cursor.row - top - 1, column: cursor.column - bar - 3 };
  const draft = (shell ? "!" : "") + typedIn(text.map((line) => line.slice(2)), model, within);
  return boxReading(draft, footer.some((row) => BUSY.test(row)), retryIn(footer));
}

function retryIn(footer: string[]): Retry | undefined {
  const [, cause, countdown = ""] = /^[^\p{L}\d]*(.+?) ?\[retrying (?:in (.*?) )?attempt/u.exec(joinRows(footer)) ?? [];
  return cause ? { cause, waitMs: countdownMs(countdown) } : undefined;
}

// Typed text has the colour of the model's name, as even its blanks do. The placeholder is muted.
function typedIn(lines: Cell[][], model: Cell, cursor?: Cursor): string {
  const text = trimmedText(lines);
  const first = lines[0]?.[0];
  if (PLACEHOLDER.test(text) && !sameColour(first, model)) return "";
  if (text) return text;
  if (lines.length > 1) return "\n";
  const hasBlank = sameColour(first, model) && !sameColour(lines[0]?.at(-1), model);
  return hasBlank || (cursor && cursor.column > 0) ? " " : "";
}
