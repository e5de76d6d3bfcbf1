import {
  boxReading,
  type Cell,
  filled,
  lastRules,
  READING_PASTE,
  rowsOf,
  type Screen,
  type ScreenReading,
  textOf,
  trimmedText,
  withoutArgumentsHint,
} from "../screen.ts";
import { readDialog } from "./dialog.ts";

// A session's name is set into the upper rule, and a long hint of a command's arguments runs over the lower.
const RULE = /^──.*─$|^──[[<|]/;
const SIGN = /^([>*!])(?: |$)/;
const PLACEHOLDER = /^ {2}Type your message/;
const WORKING = /^ {2}Enter to steer\b/;
const HINT = /\(shift|Enter to steer|for shell mode/;
const AFTER_CURSOR = "\u200b";
const TIMER = /esc to\s+cancel\)/;

/** Reads a screen of Qwen Code. */
export function readScreen(screen: Screen): ScreenReading {
  return readBox(screen) ?? readDialog(screen.lines);
}

// The cursor is hidden while the terminal has no focus, and the box takes keys all the same.
function readBox({ lines, cursor }: Screen): ScreenReading | undefined {
  const rows = rowsOf(lines);
  const [top, bottom] = lastRules(rows, RULE) ?? [];
  if (top === undefined || bottom === undefined) return undefined;
  const footer = filled(rows.slice(bottom + 1));
  if (footer.length === 0 || footer.some((row) => !row.startsWith("  "))) return undefined;
  if (cursor && (cursor.row <= top || cursor.row >= bottom)) return undefined;
  if (footer.some((row) => row.startsWith("  Pasting…"))) return { view: READING_PASTE };
  if (rows[top + 1]!.startsWith("(r:)")) return { view: "a search of earlier prompts" };
  const sign = SIGN.exec(rows[top + 1]!)?.[1];
  // Claude Code's box has a no-break space after the same sign.
  if (!sign || rows.slice(top + 2, bottom).some((row) => /^ ?\S/.test(row))) return undefined;

  const inside = lines.slice(top + 1, bottom).map((line) => line.slice(2));
  const below = lines.slice(bottom + 1);
  const isEmpty = PLACEHOLDER.test(textOf(inside[0]!)) || isSuggestion(inside, below);
  const view = isEmpty ? viewBelow(below) : undefined;
  if (view) return { view };
  // With no placeholder, a box holds at least a blank.
  const text = isEmpty ? "" : withoutArgumentsHint(trimmedText(inside).replaceAll(AFTER_CURSOR, "").trim()) || " ";
  const busy = footer.some((row) => WORKING.test(row)) || TIMER.test(rows.slice(Math.max(0, top - 2), top).join(" "));
  const queued = footer.some((row) => /⏳ ?\d/.test(row));
  return { ...boxReading(sign === "!" ? `!${text}` : text, busy || queued), ...(queued && { queued }) };
}

/** After a turn, the empty box suggests a prompt. That is in the colour of the footer's hints, but for a cursor's cell. */
function isSuggestion(inside: Cell[][], below: Cell[][]): boolean {
  const colour = below.map((line) => line[textOf(line).search(HINT)]?.foreground).find(Boolean);
  const rest = inside.flat().slice(1).filter(({ char }) => char.trim());
  return colour !== undefined && rest.length > 0 &&
    rest.every(({ char, foreground }) => foreground === colour && char !== AFTER_CURSOR);
}

function viewBelow(below: Cell[][]): string | undefined {
  const rows = rowsOf(below);
  if (rows.some((row) => /^ {2}-- (NORMAL|VISUAL)/.test(row))) return "vim's normal mode";
  const isPointedAt = below.flat().some(({ inverse }) => inverse) || rows.some((row) => /^ +[›❯▸] /.test(row));
  return isPointedAt ? "the list of tasks" : undefined;
}
