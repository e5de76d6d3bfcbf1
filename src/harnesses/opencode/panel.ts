import { type Cell, joinRows, textOf } from "../screen.ts";

const SIDEBAR_FOOT = /\s{4}• OpenCode \S+\s*$/;

/** Whether a cell shows anything. */
export function isVisible({ char }: Cell): boolean {
  return char.trim() !== "";
}

/** Whether two cells' text is drawn alike. Themes choose their own colours, so a colour means nothing by itself. */
export function sameColour(one: Cell | undefined, other: Cell | undefined): boolean {
  return one?.foreground === other?.foreground && one?.dim === other?.dim;
}

/** The column at which the sidebar of a wide pane begins, if there is one. */
export function sidebarColumn(lines: Cell[][]): number | undefined {
  return lines.slice(-3).map((line) => SIDEBAR_FOOT.exec(textOf(line))?.index).find(Boolean);
}

/** What a line holds of the panel whose bar, "┃", is at column `bar`, and which ends by column `right`. */
export function besideBar(line: Cell[], bar: number, right?: number): Cell[] {
  const cells = line.slice(bar + 1, right);
  // Wide characters pull the sidebar to the left of `right`, but the screen's own colour still comes before it.
  const outside = line[bar - 1]?.background;
  const end = cells.findIndex(({ background }) => background === outside);
  return end > 0 ? cells.slice(0, end) : cells;
}

/** Some lines' words, on one line. */
export function wordsOf(lines: Cell[][]): string {
  return joinRows(lines.map(textOf));
}

/** Finds the first test that exactly one item passes. Returns the index of that item, or -1. */
export function singledOut<T>(items: T[], ...tests: ((item: T) => boolean)[]): number {
  const test = tests.find((each) => items.filter(each).length === 1);
  return test ? items.findIndex(test) : -1;
}

/** The first line of the paragraph that ends at line `last`. */
export function paragraphTop(lines: Cell[][], last: number): number {
  return lines.findLastIndex((line, index) => index < last && !line.some(isVisible)) + 1;
}
