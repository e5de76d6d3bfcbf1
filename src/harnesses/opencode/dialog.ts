import { type Cell, type Screen, type ScreenReading, textOf } from "../screen.ts";
import { besideBar, isVisible, sidebarColumn } from "./panel.ts";
import { readPermission, readRejection } from "./permission.ts";
import { readQuestion } from "./question.ts";

/** Reads the dialog that stands in place of the input box. Its help line is the last thing on the screen. */
export function readDialog(screen: Screen): ScreenReading | undefined {
  const lines = panelLines(screen.lines);
  const panel = lines.slice(0, lines.findLastIndex((line) => line.some(isVisible)) + 1);
  // A floating dialog above it has the keyboard.
  if (panel.at(-1)?.filter(isVisible).every(({ shaded }) => shaded) !== false) return undefined;
  const menu = readPermission(panel) ?? readRejection(panel) ?? readQuestion(panel, screen.cursor !== undefined);
  return menu && { menu };
}

// The lowest panel, without its bar. `--mini` draws no bar, so there the transcript comes with it.
function panelLines(lines: Cell[][]): Cell[][] {
  const right = sidebarColumn(lines);
  const rows = lines.map((line) => textOf(line.slice(0, right)));
  const last = rows.findLastIndex((row) => row.trim() !== "");
  if (!rows[last]?.startsWith("  ┃")) return lines;
  const top = rows.findLastIndex((row, index) => index < last && !row.startsWith("  ┃")) + 1;
  return lines.slice(top, last + 1).map((line) => besideBar(line, 2, right));
}
