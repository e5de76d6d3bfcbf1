import type { NamedKey } from "./keys.ts";
import { type Cell, type Effect, type Menu, type MenuOption, textOf } from "./screen.ts";

/** A row of a numbered list. */
export interface NumberedRow {
  row: number;
  key: string;
  label: string;
  /** The column at which its label begins. */
  column: number;
  /** The sign before its number, such as "❯", or "". */
  pointer: string;
  /** Its number is faint or grey. */
  dim: boolean;
}

/** The arrow keys that move a pointer back and forward. */
export type Arrows = readonly [back: NamedKey, forward: NamedKey];

/** An option that has no row, since a key such as Escape chooses it. */
export type KeyOption = Omit<MenuOption, "key">;

/** The labels of the options that have each effect. */
export type Effects = Partial<Record<Effect, RegExp>>;

const NUMBERED = /^[\s│┃]*([❯›>●▌]?)[\s↑↓]*(\d{1,2})\.\s+(?=\S)/;

/** The lowest list in `lines` whose numbers count up by one, top row first. Other lines may stand between its rows. */
export function numberedRows(lines: Cell[][]): NumberedRow[] {
  const found: NumberedRow[] = [];
  for (let row = lines.length - 1; row >= 0 && found[0]?.key !== "1"; row--) {
    const [start = "", pointer = "", key] = NUMBERED.exec(textOf(lines[row]!)) ?? [];
    if (!key) continue;
    if (found[0] && Number(key) !== Number(found[0].key) - 1) break;
    const dim = lines[row]![start.indexOf(key)]!.dim;
    found.unshift({ row, key, label: labelAt(lines.slice(row), start.length), column: start.length, pointer, dim });
  }
  return found;
}

/** The label at `column` of the first line. It goes on in lines indented to that column, unless they are dim. */
export function labelAt(lines: Cell[][], column: number): string {
  const wraps = (line: Cell[]): boolean =>
    /^[\s│┃]*$/.test(textOf(line.slice(0, column))) && /\S/.test(line[column]?.char ?? "") && !line[column]?.dim;
  const end = lines.findIndex((line, index) => index > 0 && !wraps(line));
  // Beyond a wide gap is a frame's side, or a side panel.
  return lines.slice(0, end < 0 ? undefined : end)
    .map((line) => textOf(line.slice(column)).replace(/\s{3}.*|[\s│]+$/, "")).join(" ");
}

/**
 * The options for rows in the order in which the pointer passes them. `selected` is the index of the row that it is on,
 * or -1. Rows with no `key` get the numbers after the highest.
 */
export function menuOptions(
  rows: (Pick<MenuOption, "label" | "checked" | "effect"> & { key?: string })[],
  selected: number,
  [back, forward]: Arrows = ["up", "down"],
): MenuOption[] {
  const highest = Math.max(0, ...rows.map(({ key }) => Number(key ?? 0)));
  return rows.map(({ key, label, checked, effect }, index) => ({
    key: key ?? String(highest + rows.slice(0, index + 1).filter((row) => !row.key).length),
    label,
    ...(selected >= 0 &&
      { keys: [...Array<NamedKey>(Math.abs(index - selected)).fill(index < selected ? back : forward), "enter"] }),
    ...(index === selected && { selected: true }),
    ...(checked !== undefined && { checked }),
    ...(effect && { effect }),
  }));
}

/** Adds options that have no row. Their numbers follow the highest, or `lastHidden` if rows are out of sight. */
export function withKeyOptions(options: MenuOption[], added: KeyOption[], lastHidden: number = 0): MenuOption[] {
  const highest = Math.max(lastHidden, ...options.map(({ key }) => Number(key)));
  return [...options, ...added.map((option, index) => ({ key: String(highest + index + 1), ...option }))];
}

/** What the option with this label does, if that is known. */
export function effectByLabel(effects: Effects, label: string): Effect | undefined {
  return (["allow", "widen", "deny"] as const).find((effect) => effects[effect]?.test(label));
}

/** Whether two readings show one dialog, with the same ticks. The pointer may have moved. */
export function isSameDialog(a: Menu, b: Menu): boolean {
  const [one, other] = [a, b].map(({ question, options }) =>
    JSON.stringify([question, options.map(({ label, checked }) => [label, checked])])
  );
  return one === other;
}
