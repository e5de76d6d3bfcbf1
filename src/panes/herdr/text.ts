import { BusError } from "../../platform/errors.ts";
import type { Key } from "../multiplexer.ts";

/** What a terminal puts before a paste. */
export const PASTE_START: string = "\x1b[200~";
/** What a terminal puts after a paste. */
export const PASTE_END: string = "\x1b[201~";

// Linux allows 128 KiB in one argument, and a character takes up to four bytes.
const PIECE = /^[^]{1,24000}/u;

/** `text` in pieces that each fit one argument. None looks like a flag, which herdr could take for its own. */
export function argumentPieces(text: string): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest !== ""; rest = rest.slice(pieces.at(-1)!.length)) {
    pieces.push(/^--[a-z]/.test(rest) ? "-" : PIECE.exec(rest)![0]);
  }
  return pieces;
}

/** A key by herdr's name for it. */
export function herdrKey(key: Key): string {
  if (key === "escape") return "esc";
  if (/^([a-zA-Z0-9]|enter|up|down|left|right|ctrl\+o)$/.test(key)) return key;
  throw new BusError("usage", `"${key}" is not a key`, { hint: "name one letter or digit" });
}
