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

/** Parses a capture with styles. A style lasts across line ends, as on a terminal. */
export function parseScreen({ text, cursor }: Capture): Screen {
  let line: Cell[] = [];
  const lines = [line];
  let pen = PLAIN;
  for (const [token, parameters = "", final] of text.replace(/\n$/, "").matchAll(TOKEN)) {
    if (final === "m") pen = restyle(pen, parameters);
    else if (token === "\n") lines.push(line = []);
    else if (token >= " " || token === "\t") {
      const { inverse, background, foreground } = pen;
      const [dim, shaded] = [pen.faint || pen.grey, pen.darkText && pen.darkBackground];
      for (const char of token) line.push({ char, dim, inverse, background, foreground, shaded });
    }
  }
  return { lines, cursor };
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
