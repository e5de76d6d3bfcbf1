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
}

/** A pane's visible screen, top line first. */
export interface Screen {
  lines: Cell[][];
  cursor?: Cursor;
}

/** One choice of a menu. */
export interface MenuOption {
  /** Its number, or in a menu without numbers its place, counted from 1. */
  key: string;
  label: string;
  /** What to press for it, where that is not its number. */
  keys?: string[];
  /** The pointer is on it, so Enter alone would choose it. */
  selected?: boolean;
}

/** What a coding agent's screen shows. */
export interface ScreenReading {
  /** A dialog that would take typing as its answer. It has no options if they could not be made out. */
  menu?: { options: MenuOption[] };
  /** The text in the input box: "" if it is empty, absent if no input box is to be seen. */
  draft?: string;
  /** A turn is running. Only a screen with an input box tells. */
  busy?: boolean;
}

/** Makes sense of a screen. */
export type ScreenReader = (screen: Screen) => ScreenReading;

/** The characters of some cells. */
export function textOf(cells: Cell[]): string {
  return cells.map((cell) => cell.char).join("");
}

/** The rows that hold more than the sides of a frame. */
export function filled(rows: string[]): string[] {
  return rows.filter((row) => /[^\s│┃]/.test(row));
}
