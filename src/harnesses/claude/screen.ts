import { filled, joinRows, type Screen, type ScreenReading, textOf } from "../screen.ts";
import { readDialog } from "./dialog.ts";
import { readInputBox } from "./input_box.ts";

const PANEL_EDGE = /^[─▔]{3}/;
const CLOSE_HINT = /\besc to (cancel|close|go back|clear)\b/i;

/**
 * Reads Claude Code's screen, in its fullscreen and its classic renderer. Both indent whatever the model says, so no
 * answer can pass for the parts that are recognised by their place in the first two columns.
 */
export function readScreen(screen: Screen): ScreenReading {
  const box = readInputBox(screen);
  if (box) return box;
  const menu = readDialog(screen);
  if (menu) return { menu };
  const view = nameView(filled(screen.lines.map(textOf)));
  return view ? { view } : {};
}

/** The name of a view that shows no input box. `rows` has no blank row. */
function nameView(rows: string[]): string | undefined {
  const edge = rows.findLastIndex((row) => /^[^\s╌]/.test(row));
  const panel = rows.slice(edge + 1);
  if (panel.some((row) => /^ {2}Showing detailed transcript/.test(row))) return "the transcript";
  const isPanel = rows[edge]?.startsWith("▔") || CLOSE_HINT.test(joinRows(panel.slice(-2)));
  if (!isPanel) return undefined;
  const title = PANEL_EDGE.test(rows[edge] ?? "") && /^ +(\w[\w -]{0,39}?)(?: {2}| ·|\?|\s*$)/.exec(panel[0] ?? "");
  return title ? `the panel "${title[1]}"` : "a panel";
}
