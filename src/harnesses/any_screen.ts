import { HARNESSES } from "./harnesses.ts";
import { menuOptions, numberedRows } from "./menu.ts";
import { filled, type Menu, type Screen, type ScreenReader, type ScreenReading, textOf } from "./screen.ts";

// More filled lines than this under a menu, and it is a leftover or a quotation.
const MAX_BELOW = 12;
const DIALOG_HINT =
  /\benter (to )?(confirm|select|continue|submit)\b|\besc (dismiss|back|to (decline|close|go back|cancel))\b/i;

/** Reads a screen that may be any program's: as `first` does, else as any coding agent's, else as a plain menu. */
export function readAnyScreen(screen: Screen, first?: ScreenReader): ScreenReading {
  const own = first?.(screen) ?? {};
  if (own.draft !== undefined || own.menu || own.view) return own;
  const readings = HARNESSES.map(({ readScreen }) => readScreen(screen));
  const known = readings.find(({ draft }) => draft !== undefined) ?? readings.find(({ menu }) => menu?.options.length);
  const menu = known ? undefined : plainMenu(screen);
  return known ?? (menu ? { menu } : {});
}

// A numbered list is a menu if it has a pointer at one line, or a dialog's help under it.
function plainMenu({ lines }: Screen): Menu | undefined {
  const rows = lines.map(textOf);
  const numbered = numberedRows(lines);
  const below = filled(rows.slice((numbered.at(-1)?.row ?? -1) + 1));
  const hinted = below.slice(-3).some((row) => DIALOG_HINT.test(row));
  // Outside a frame, "●" is the bullet before an answer.
  const pointed = numbered.findIndex(({ pointer, row }) => pointer && (pointer !== "●" || rows[row]!.includes("│")));
  if (numbered.length > 1 && below.length <= MAX_BELOW && (hinted || pointed >= 0)) {
    return { options: menuOptions(numbered, pointed) };
  }
  return hinted ? { options: [] } : undefined;
}
