import { isNamedKey, type Key, type NamedKey } from "../../harnesses/keys.ts";

/** What a terminal puts before a paste. */
export const PASTE_START: string = "\x1b[200~";
/** What a terminal puts after a paste. */
export const PASTE_END: string = "\x1b[201~";

// Linux allows 128 KiB in one argument, and a character takes up to four bytes.
const PIECE = /^[^]{1,24000}/u;
const MAX_NAME = 32;
const KEY_NAMES: Readonly<Record<NamedKey, string>> = {
  "enter": "enter",
  "escape": "esc",
  "up": "up",
  "down": "down",
  "right": "right",
  "left": "left",
  "shift+left": "shift+left",
  "ctrl+o": "ctrl+o",
  "ctrl+]": "ctrl+]",
};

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
  return isNamedKey(key) ? KEY_NAMES[key] : key;
}

/** The nearest name that herdr allows: a lower-case letter, then up to 31 of those, digits, `_` and `-`. */
export function herdrName(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.split(/[^a-z0-9_-]+/).filter((word) => word !== "");
  return (/^[a-z]/.test(words[0] ?? "") ? words : ["agent", ...words]).join("-").slice(0, MAX_NAME);
}
