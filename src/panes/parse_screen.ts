import type { Cell, Screen } from "../harnesses/screen.ts";
import type { Capture } from "./multiplexer.ts";

interface Pen {
  faint: boolean;
  grey: boolean;
  inverse: boolean;
  background: string;
  foreground: string;
  darkText: boolean;
  darkBackground: boolean;
}

const PLAIN: Pen = {
  faint: false,
  grey: false,
  inverse: false,
  background: "",
  foreground: "",
  darkText: false,
  darkBackground: false,
};
// A control sequence, a string such as a hyperlink, a run of text, or a control character.
// deno-lint-ignore no-control-regex
const TOKEN = /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[^\0-\x1f]+|[^]/g;

// A program that animates its colours, or text in many scripts, would fill the memory with styles and cells.
const MAX_REMEMBERED = 10_000;

/** A pen, with the cells that it has drawn and the styles that have followed it. */
interface Style {
  pen: Pen;
  cells: Map<string, Cell>;
  next: Map<string, Style>;
}

// Screens are read over and over, and are made of the same few cells. All screens share those, so none may be changed.
const styles = new Map<string, Style>();
let remembered = 0;

/** Parses a capture with styles. A style lasts across line ends, as on a terminal. */
export function parseScreen({ text, cursor }: Capture): Screen {
  if (remembered > MAX_REMEMBERED) {
    styles.clear();
    remembered = 0;
  }
  let line: Cell[] = [];
  const lines = [line];
  let style = styleOf(PLAIN);
  for (const match of text.replace(/\n$/, "").matchAll(TOKEN)) {
    const token = match[0];
    if (match[2] === "m") style = style.next.get(match[1]!) ?? newChange(style, match[1]!);
    else if (token === "\n") lines.push(line = []);
    else if (token >= " " || token === "\t") {
      for (const char of token) line.push(style.cells.get(char) ?? newCell(style, char));
    }
  }
  return { lines, cursor };
}

function styleOf(pen: Pen): Style {
  const key = Object.values(pen).join();
  if (!styles.has(key)) styles.set(key, { pen, cells: new Map(), next: new Map() });
  return styles.get(key)!;
}

function newChange({ pen, next }: Style, parameters: string): Style {
  const style = styleOf(restyle(pen, parameters));
  // A part of a string keeps the whole capture in memory, and a copy does not.
  next.set([...parameters].join(""), style);
  remembered++;
  return style;
}

function newCell({ pen, cells }: Style, char: string): Cell {
  const { inverse, background, foreground } = pen;
  const [dim, shaded] = [pen.faint || pen.grey, pen.darkText && pen.darkBackground];
  const cell = { char, dim, inverse, background, foreground, shaded };
  cells.set(char, cell);
  remembered++;
  return cell;
}

function restyle(before: Pen, parameters: string): Pen {
  let pen = { ...before };
  const rest = parameters.split(";");
  while (rest.length > 0) {
    const [code = 0, ...colour] = (rest.shift() ?? "").split(":").map(Number);
    if ([38, 48, 58].includes(code) && colour.length === 0) {
      colour.push(...rest.splice(0, rest[0] === "5" ? 2 : 4).map(Number));
    }
    if (code === 0) pen = { ...PLAIN };
    else if (code === 2 || code === 22) pen.faint = code === 2;
    else if (code === 7 || code === 27) pen.inverse = code === 7;
    else if ((code >= 30 && code <= 39) || (code >= 90 && code <= 97)) {
      pen.foreground = code === 39 ? "" : [code, ...colour].join(";");
      pen.grey = code === 90 || (code === 38 && isGrey(colour));
      pen.darkText = code === 30 || (code === 38 && isDark(colour));
    } else if ((code >= 40 && code <= 49) || (code >= 100 && code <= 107)) {
      pen.background = code === 49 ? "" : [code, ...colour].join(";");
      pen.darkBackground = code === 40 || (code === 48 && isDark(colour));
    }
  }
  return pen;
}

// Only the middle greys: the ones near white and black are the ordinary text of dark and light themes.
function isGrey([mode, ...values]: number[]): boolean {
  if (mode === 5 && values[0] === 8) return true;
  const channels = mode === 5 ? paletteColour(values[0] ?? 0) : values.slice(-3);
  const [low, high] = [Math.min(...channels), Math.max(...channels)];
  return high - low <= 32 && low >= 80 && high <= 180;
}

// Under the shade that a floating dialog casts, white itself comes out at 105, or 108 with 256 colours.
function isDark([mode, ...values]: number[]): boolean {
  const [index = 0] = values;
  if (mode === 5 && index < 16) return index === 0;
  return Math.max(...(mode === 5 ? paletteColour(index) : values.slice(-3))) <= 110;
}

function paletteColour(index: number): number[] {
  if (index < 16) return [0];
  if (index >= 232) return [8 + (index - 232) * 10];
  return [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6).map((step) => step && 55 + step * 40);
}
