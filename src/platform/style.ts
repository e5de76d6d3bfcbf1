import type { Env } from "./env.ts";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  inverse: [7, 27],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  blue: [34, 39],
  magenta: [35, 39],
  cyan: [36, 39],
  /** White on red. */
  alarm: ["97;41", "39;49"],
} as const;

/** A colour or an attribute of terminal text. */
export type Style = keyof typeof CODES;

/** Gives text a style, or leaves it plain where colour is off. */
export type Paint = (style: Style | undefined, text: string) => string;

/** How to paint for an output that is, or is not, a terminal. */
export function painter(env: Env, terminal: boolean): Paint {
  const coloured = terminal && !env.NO_COLOR && env.TERM !== "dumb";
  return (style, text) => coloured && style && text ? `\x1b[${CODES[style][0]}m${text}\x1b[${CODES[style][1]}m` : text;
}
