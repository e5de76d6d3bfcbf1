import stringWidth from "fast-string-width";
import type { Paint, Style } from "../platform/style.ts";
import { printable } from "../platform/text.ts";

/** Text in one style. It has no control characters. */
export interface Span {
  text: string;
  styles: Style[];
}

/** One row of the screen, or a part of one. */
export type Line = Span[];

let segmenter: Intl.Segmenter | undefined;

/** Any text as a span. This is the only way onto the screen, so nobody's escape sequence ever reaches the terminal. */
export function span(text: string, ...styles: (Style | undefined | false)[]): Span {
  return { text: printable(text).replace(/[\t\n]/g, " "), styles: styles.filter((style) => typeof style === "string") };
}

/** The characters of a text as a reader sees them: a flag or an accented letter is one. */
export function graphemes(text: string): string[] {
  return isPlain(text) ? text.split("") : [...segments(text)];
}

/** How many columns a text takes. */
export function widthOf(text: string): number {
  // Summed by character, since a text is cut by character and the two measures must agree.
  return isPlain(text) ? text.length : graphemes(text).reduce((sum, grapheme) => sum + stringWidth(grapheme), 0);
}

/** How many columns a line takes. */
export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

/** A line cut with an ellipsis, or filled, to exactly `width` columns. */
export function fit(line: Line, width: number): Line {
  if (width <= 0) return [];
  const whole = take(line, width);
  const kept = whole.rest.length === 0 ? whole.head : [...take(line, width - 1).head, span("…", "dim")];
  return [...kept, span(" ".repeat(width - lineWidth(kept)))];
}

/** `left` at the start of `width` columns and `right` at their end, as far as there is room. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - lineWidth(right);
  return room > lineWidth(left) ? [...fit(left, room), ...right] : fit(left, width);
}

/** A line broken into at most `most` rows of `width` columns, between words where it can be. The last has the rest. */
export function wrap(line: Line, width: number, most: number = Infinity): Line[] {
  const rows: Line[] = [];
  let rest = line;
  while (rows.length < most - 1 && width > 1) {
    let cut = take(rest, width);
    const text = cut.head.map((part) => part.text).join("");
    if (cut.rest.length === 0 || text === "") break;
    const wordEnd = widthOf(text.slice(0, text.lastIndexOf(" ") + 1));
    if (wordEnd > width / 2) cut = take(rest, wordEnd);
    rows.push(cut.head);
    rest = cut.rest;
  }
  return [...rows, rest];
}

/** A text of any length as rows of `width` columns, each of which begins with a blank. */
export function wrapText(text: string, width: number, style?: Style): Line[] {
  const margin = span(" ");
  return text.trimEnd().split(/\r?\n/)
    .flatMap((paragraph) => wrap([span(paragraph.replaceAll("\t", "    ").trimEnd(), style)], width - 1))
    .map((row) => [margin, ...row]);
}

/** `value` within bounds. The lower one wins if they cross. */
export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}

/** A line with one more style throughout. */
export function styled(line: Line, style: Style): Line {
  return line.map(({ text, styles }) => ({ text, styles: [...styles, style] }));
}

/** As much of a text's end as fits in `width` columns. */
export function tail(text: string, width: number): string {
  if (width <= 0) return "";
  const letters = graphemes(span(text.slice(-width * 16)).text);
  let [start, used] = [letters.length, 0];
  while (start > 0 && (used += widthOf(letters[start - 1]!)) <= width) start--;
  return letters.slice(start).join("");
}

/** A whole row as the terminal takes it. */
export function paintLine(line: Line, paint: Paint): string {
  let column = 1;
  return line.map(({ text, styles }) => {
    const width = widthOf(text);
    column += width;
    const painted = styles.reduce((inner, style) => paint(style, inner), text);
    // Terminals disagree on the width of joined emoji, so such text is given its room and the cursor is put after it.
    return isPlain(text) || width === 0 ? painted : `\x1b[${width}X${painted}\x1b[${column}G`;
  }).join("");
}

function take(line: Line, width: number): { head: Line; rest: Line } {
  const head: Line = [];
  let room = width;
  for (const [index, { text, styles }] of line.entries()) {
    let length = 0;
    // A long text is never measured further than could be shown.
    const near = text.slice(0, room + 1);
    for (const grapheme of isPlain(near) ? near : segments(text.slice(0, (room + 1) * 16))) {
      const columns = isPlain(grapheme) ? 1 : stringWidth(grapheme);
      if (columns > room) break;
      room -= columns;
      length += grapheme.length;
    }
    head.push({ text: text.slice(0, length), styles });
    if (length < text.length) return { head, rest: [{ text: text.slice(length), styles }, ...line.slice(index + 1)] };
  }
  return { head, rest: [] };
}

function* segments(text: string): Generator<string> {
  for (const { segment } of (segmenter ??= new Intl.Segmenter()).segment(text)) yield segment;
}

/** Whether each code unit is one column on every terminal. */
function isPlain(text: string): boolean {
  return /^[ -~─━│└▸●✗…·↑↓▏]*$/.test(text);
}
