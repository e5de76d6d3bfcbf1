import { type Cell, filled, type Screen, textOf, trimmedText } from "../screen.ts";

/** The input box at the foot of a screen. */
export interface InputBox {
  /** The row of its upper edge. */
  top: number;
  /** The row that shows a running turn. */
  statusRow: number;
  draft: string;
  /** The cursor that Gemini CLI draws is in it, which proves that it has the keyboard. */
  hasCursor: boolean;
  /** Ctrl-R has made it a search field. */
  searching: boolean;
}

const SEARCH = "(r:) ";
const SIGN = /^((?:│ | )(?:🎤 )?)([>!*]|\(r:\) )(?: |$)/;
const PLACEHOLDER = /^ {2}(?:Type your (?:message|shell command)|Press '(?:i|Esc)' for [A-Z]+ mode)/;
const OVERWRITTEN_PLACEHOLDER = /@path\/to\/file$/;
const RULE = /^─{8,}$/;

// Half blocks with true colour, rules with no colour, shaded blank rows with 256 colours, a frame in older releases.
const EDGES: [upper: RegExp, lower: RegExp][] = [[/^▄+$/, /^▀+$/], [RULE, RULE], [/^$/, /^$/], [/^╭─+╮$/, /^╰─+╯$/]];

const FOOTER_ROWS = 2;
const ROWS_ABOVE_FOR_MODE = 4;

/** The input box of a screen whose text is `rows`. An earlier prompt is drawn the same, and is not taken for it. */
export function findInputBox({ lines, cursor }: Screen, rows: string[]): InputBox | undefined {
  const first = rows.findLastIndex((row, index) => SIGN.test(row) && bottomEdge(lines, rows, index) >= 0);
  if (first < 0) return undefined;
  const [top, bottom] = [first - 1, bottomEdge(lines, rows, first)];
  const [, margin = "", sign = ""] = SIGN.exec(rows[first]!)!;
  const framed = margin.startsWith("│");
  const inside = lines.slice(first, bottom).map((line) =>
    line.slice(
      [...margin].length + sign.length + 1,
      framed ? line.findLastIndex(({ char }) => char === "│") : undefined,
    )
  );
  const cursorAt = inside.flat().findIndex((cell) => cell.inverse);
  const hasCursor = cursorAt >= 0;
  const empty = cursorAt <= 0 && PLACEHOLDER.test(textOf(inside[0]!));
  // Gemini CLI hides the terminal's cursor and leaves it in the box, where an editor or a shell then writes.
  if (cursor && !(hasCursor && cursor.row > top && cursor.row < bottom)) return undefined;
  if (!empty && !hasCursor && OVERWRITTEN_PLACEHOLDER.test(rows[first]!)) return undefined;

  const searching = sign === SEARCH;
  const rule = rows.findLastIndex((row, index) => index < top && index >= top - ROWS_ABOVE_FOR_MODE && RULE.test(row));
  const below = filled(rows.slice(bottom + 1));
  // An earlier prompt has no placeholder, cursor or rule, and its answer is drawn below it.
  if (!(empty || hasCursor || rule >= 0 || below.length === 0)) return undefined;
  if (!isFoot(below, { framed, listing: searching || !empty })) return undefined;

  // In shell mode the "!" that was typed has become the sign, and any text would be run as a command.
  const draft = (sign === "!" ? sign : "") + (empty ? "" : typedText(inside));
  return { top, statusRow: (rule < 0 ? top : rule) - 1, draft, hasCursor, searching };
}

// The row of the lower edge of a box whose sign is in row `first`, or -1.
function bottomEdge(lines: Cell[][], rows: string[], first: number): number {
  const lower = EDGES.find(([upper]) => first > 0 && upper.test(rows[first - 1]!))?.[1];
  if (!lower) return -1;
  const shade = lines[first]![1]!.background;
  const shaded = rows[first - 1] === "";
  if (shaded && !shade) return -1;
  const goesOn = (row: string, index: number): boolean =>
    row === "" || /^(?: {3}|│ {3})/.test(row) && (!shaded || lines[index]![row.search(/\S/)]!.background === shade);
  const end = rows.findIndex((row, index) => index > first && !goesOn(row, index));
  const bottom = !shaded ? end : (end < 0 ? rows.length : end) - 1;
  return bottom > first && lower.test(rows[bottom]!) ? bottom : -1;
}

// Under the box stand only a footer, and completions while `listing`. A shell's output starts at the left edge.
function isFoot(below: string[], { framed, listing }: { framed: boolean; listing: boolean }): boolean {
  const fits = (row: string): boolean => row.startsWith(" ") || (framed && /\bsandbox\b|\buntrusted\b/.test(row));
  return below.every(fits) && (listing || below.length <= FOOTER_ROWS);
}

// Colours are no guide, since some themes draw typed text in grey. With no placeholder, a box holds at least a blank.
function typedText(inside: Cell[][]): string {
  return trimmedText(inside) || " ";
}
