// With `ui.useAlternateBuffer`, Gemini CLI scrolls the conversation itself, and draws a thumb in the last column.
import { type Cell, textOf } from "../screen.ts";

const THUMB = /(?:[^█]█|[^▄]▄|[^▀]▀)$/;
const CONVERSATION = /^(?:[✦ℹ✕▄▀]| {2}\S| ?> )/;

/** A line without the thumb that stands beside a frame or after blanks. */
export function withoutScrollbar(line: Cell[]): Cell[] {
  return /(?:[│╮╯]| {2})[█▄▀]$/.test(textOf(line)) ? line.slice(0, -1) : line;
}

/** Whether the conversation, which ends somewhere above the row `end`, goes on below the thumb. */
export function isScrolledBack(lines: Cell[][], end: number): boolean {
  const width = Math.max(...lines.map((line) => line.length));
  const rows = lines.slice(0, end).map(textOf);
  const thumb = rows.findLastIndex((row, index) => lines[index]!.length === width && THUMB.test(row));
  const below = thumb < 0 ? [] : rows.slice(thumb + 1);
  return /^[│╰]/.test(below[0] ?? "") || below.some((row) => CONVERSATION.test(row));
}
