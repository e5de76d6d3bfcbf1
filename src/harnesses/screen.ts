import type { NamedKey } from "./keys.ts";

/** A cell of the visible screen, counted from 0. */
export interface Cursor {
  row: number;
  column: number;
}

/** One character of a screen, and how it is drawn. A wide character is one cell. */
export interface Cell {
  char: string;
  /** Faint or grey, as hints and suggestions are. */
  dim: boolean;
  /** In reverse video, as a cursor that the program draws itself is. */
  inverse: boolean;
  /** Equal for cells of one background colour; "" for the terminal's own. */
  background: string;
  /** Equal for cells of one text colour; "" for the terminal's own. */
  foreground: string;
  /** Its text and its background are both dark, as under the shade that a floating dialog casts. */
  shaded: boolean;
}

/** A pane's visible screen, top line first. */
export interface Screen {
  lines: Cell[][];
  cursor?: Cursor;
}

/**
 * What choosing an option does to a request: `allow` grants it this once, `widen` also grants later ones (always, for
 * the session, an automatic mode, a trusted folder), and `deny` turns it down.
 */
export type Effect = "allow" | "widen" | "deny";

/** One choice of a menu. */
export interface MenuOption {
  /** Its number. Rows that show none get the numbers that follow. */
  key: string;
  label: string;
  /** The keys that move the pointer to it, then the key that chooses it. Absent if the pointer is not to be seen. */
  keys?: NamedKey[];
  /** The pointer is on it. */
  selected?: boolean;
  /** In a list of several choices, whether it is ticked. The tick is no part of the label. */
  checked?: boolean;
  /** Absent unless the menu asks for permission and this answer is known. */
  effect?: Effect;
}

/** A dialog that would take typing as its answer. */
export interface Menu {
  /** What it asks, on one line. It tells one dialog from the next, so it must not change as the pointer moves. */
  question?: string;
  /** Empty if they could not be made out. */
  options: MenuOption[];
  /** It asks nothing new: its `deny` completes the denial that opened it. */
  confirmsDenial?: boolean;
  /** It asks how to go on after a usage limit, which no event has told of. */
  atLimit?: boolean;
}

/** A failed request that a program is about to try again. */
export interface Retry {
  cause: string;
  /** How long it waits first, if it says. */
  waitMs?: number;
  /** How long it has waited, from a program that does not say. */
  waitedMs?: number;
}

/** What a coding agent's screen shows: at most one of `menu`, `draft` and `view`. With none, the screen is unknown. */
export interface ScreenReading {
  menu?: Menu;
  /** The text in the conversation's own input box, "" if it is empty. Absent unless that box has the keyboard. */
  draft?: string;
  /** What has the keyboard in place of that box, and asks nothing of the person: "the transcript", "a search". */
  view?: string;
  /** A turn is running. Only a screen with an input box tells. */
  busy?: boolean;
  /** The running turn is held up by a failed request. */
  retry?: Retry;
  /** A prompt waits for the running turn to end. Only a program that `stopsBeforeQueue` tells. */
  queued?: boolean;
}

/** The `view` of a program that is still reading a long paste. */
export const READING_PASTE: string = "a paste in progress";

/** Reads one program's screen. */
export type ScreenReader = (screen: Screen) => ScreenReading;

/** Whether a screen showed anything that its reader knows. */
export function isReadable({ draft, menu, view }: ScreenReading): boolean {
  return (draft ?? menu ?? view) !== undefined;
}

/** The characters of some cells. */
export function textOf(cells: Cell[]): string {
  let text = "";
  for (const { char } of cells) text += char;
  return text;
}

/** The text of each line, without the blanks at its end. */
export function rowsOf(lines: Cell[][]): string[] {
  return lines.map((line) => textOf(line).trimEnd());
}

/** The text of some lines, without the blanks around each line and around the whole. */
export function trimmedText(lines: Cell[][]): string {
  return lines.map((line) => textOf(line).trim()).join("\n").trim();
}

/** A draft without the hint of its arguments that follows a slash command. */
export function withoutArgumentsHint(draft: string): string {
  return draft.replace(/^(\/[\w:-]+)\s+[[<][^]*/, "$1");
}

/** The words of some rows on one line, with single spaces. */
export function joinRows(rows: string[]): string {
  return rows.join(" ").replace(/\s+/g, " ").trim();
}

/** The reading of a screen whose input box has the keyboard. */
export function boxReading(draft: string, busy: boolean, retry?: Retry): ScreenReading {
  return busy ? { draft, busy, ...(retry && { retry }) } : { draft };
}

/** The rows of the lowest two that match `rule`, between which many programs draw their input box. */
export function lastRules(rows: string[], rule: RegExp): [top: number, bottom: number] | undefined {
  const bottom = rows.findLastIndex((row) => rule.test(row));
  const top = rows.findLastIndex((row, index) => index < bottom && rule.test(row));
  return top < 0 ? undefined : [top, bottom];
}

/** The rows that hold more than the sides of a frame. */
export function filled(rows: string[]): string[] {
  return rows.filter((row) => /[^\s│┃]/.test(row));
}

/** What a person typed in a box: not a dim suggestion, nor a cursor that is drawn on a suggestion's first letter. */
export function draftOf(lines: Cell[][]): string {
  const isTyped = (cell: Cell, index: number, line: Cell[]): boolean =>
    !cell.dim && !(cell.inverse && line[index + 1]?.dim);
  const typed = trimmedText(lines.map((line) => line.filter(isTyped)));
  // The note that stands for a long paste may be dim too, and is a draft all the same.
  return typed || (/\[Pasted [^\]]*\]/i.exec(lines.map(textOf).join(""))?.[0] ?? "");
}
