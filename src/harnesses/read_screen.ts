import { findBox, isBusy } from "./screen_boxes.ts";
import { findMenu } from "./screen_menus.ts";
import { type Screen, type ScreenReading, textOf } from "./screen.ts";

// The first line of an opencode dialog, which in a small pane hides the whole input box.
const FLOATING_TITLE = /^\s{2,}\w.*\s{3}esc\s*$/;

/**
 * Reads the screen of Claude Code, Codex, Gemini CLI or opencode. Each draws what takes input below its transcript, so
 * of all the boxes and menus on a screen only the lowest is live.
 */
export function readScreen(screen: Screen): ScreenReading {
  const rows = screen.lines.map(textOf);
  const box = findBox(screen, rows);
  const menu = findMenu(screen, rows);
  if (menu && (!box || menu.row > box.bottom)) return { menu: { options: menu.options } };
  if (box ? box.covered : rows.some((row) => FLOATING_TITLE.test(row))) return { menu: { options: [] } };
  if (!box) return {};
  return isBusy(box, rows) ? { draft: box.draft, busy: true } : { draft: box.draft };
}
