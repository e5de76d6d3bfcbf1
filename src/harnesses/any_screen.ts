import { HARNESSES } from "./harnesses.ts";
import { menuOptions, numberedRows } from "./menu.ts";
import { draftOf, filled, type Menu, type Screen, type ScreenReader, type ScreenReading, textOf } from "./screen.ts";

// More filled lines than this under a menu, and it is a leftover or a quotation.
const MAX_BELOW = 12;
const RULE = /^\s*[╭╰]?[─━▄▀]{3,}/;
const DIALOG_HINT =
  /\benter (to )?(confirm|select|continue|submit)\b|\besc (dismiss|back|to (decline|close|go back|cancel))\b/i;

/** Reads a screen that may be any program's: as `first` does, else as any coding agent's, else by common shapes. */
export function readAnyScreen(screen: Screen, first?: ScreenReader): ScreenReading {
  const own = first?.(screen) ?? {};
  if (own.draft !== undefined || own.menu || own.view) return own;
  const readings = HARNESSES.map(({ readScreen }) => readScreen(screen));
  const known = readings.find(({ draft }) => draft !== undefined) ?? readings.find(({ menu }) => menu?.options.length);
  if (known) return known;
  const [box, menu] = [framedText(screen), plainMenu(screen)];
  if (menu && menu.row > (box?.bottom ?? -1)) return { menu: { options: menu.options } };
  return box?.draft ? { draft: box.draft } : {};
}

// Text after a prompt sign between two rules is somebody's draft. That such a frame is empty proves nothing.
function framedText({ lines }: Screen): { draft: string; bottom: number } | undefined {
  const rows = lines.map(textOf);
  const bottom = rows.findLastIndex((row) => RULE.test(row));
  const top = rows.slice(0, Math.max(bottom, 0)).findLastIndex((row) => RULE.test(row));
  const prompt = top < 0 ? undefined : /^[\s│]*[❯›>]\s/.exec(rows[top + 1]!)?.[0];
  if (!prompt || filled(rows.slice(bottom + 1)).length > MAX_BELOW) return undefined;
  const inside = lines.slice(top + 1, bottom).map((line) =>
    line.slice(prompt.length).filter(({ char }) => char !== "│")
  );
  return { draft: draftOf(inside), bottom };
}

// A numbered list is a menu if it has a pointer at one line, or a dialog's help under it.
function plainMenu({ lines }: Screen): (Menu & { row: number }) | undefined {
  const rows = lines.map(textOf);
  const numbered = numberedRows(lines);
  const below = filled(rows.slice((numbered.at(-1)?.row ?? -1) + 1));
  const hinted = below.slice(-3).some((row) => DIALOG_HINT.test(row));
  // Outside a frame, "●" is the bullet before an answer.
  const pointed = numbered.findIndex(({ pointer, row }) => pointer && (pointer !== "●" || rows[row]!.includes("│")));
  if (numbered.length > 1 && below.length <= MAX_BELOW && (hinted || pointed >= 0)) {
    return { options: menuOptions(numbered, pointed), row: numbered.at(-1)!.row };
  }
  return hinted ? { options: [], row: rows.length } : undefined;
}
