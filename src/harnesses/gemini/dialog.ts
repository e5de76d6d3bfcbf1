import { type Cell, rowsOf, type ScreenReading, textOf } from "../screen.ts";
import { readMenu } from "./menu.ts";

const BOTTOM = /^ ?╰─+╯$/;
const SIDE = /^ ?│.*│$/;
const NOTE_BELOW = /^\s*(?:Press Ctrl\+\w (?:again|to show more).*)?$/;
const TOOL_HEADER = /^[✓⊶⊷xo-] {2}\S/;
const REQUEST_HEADER = /^(?:\? \S|Action Required|Answer Questions|Ready to start implementation\?)/;
// Two lists in one dialog each have a pointer, and only a colour tells which has the keyboard.
const TWO_LISTS = /^ *(?:> )?Apply To\b[^]*Tab to\s+change/m;
const VIEWS: [sign: RegExp, name: string][] = [
  [/Apply To/, "its settings"],
  [/Rewind|Cancel rewind/, "the rewind list"],
  [/to reorder/, "its footer's settings"],
  [/Memory Inbox/, "the memory inbox"],
];
const SESSIONS = /^ ?(?:Chat Sessions \(\d+ total|No auto-saved conversations found)/;

/** Reads the dialog that stands at the foot of the screen, in place of the input box. */
export function readDialog(lines: Cell[][]): ScreenReading {
  const rows = rowsOf(lines);
  const bottom = rows.findLastIndex((row) => !NOTE_BELOW.test(row));
  if (!BOTTOM.test(rows[bottom] ?? "")) {
    return rows.some((row) => SESSIONS.test(row)) ? { view: "the session browser" } : {};
  }
  const inside = insideFrame(lines.slice(0, bottom));
  if (TOOL_HEADER.test(textOf(inside[0] ?? []))) return {};
  const text = inside.map(textOf).join("\n");
  const menu = TWO_LISTS.test(text) ? undefined : readMenu(inside);
  if (menu?.question?.startsWith("Usage limit reached")) return { menu: { ...menu, atLimit: true } };
  return menu ? { menu } : { view: VIEWS.find(([sign]) => sign.test(text))?.[1] ?? "a dialog" };
}

/** Reads a request among the lines above the input box, where the setting `collapseDrawerDuringApproval` leaves it. */
export function readDialogAbove(lines: Cell[][]): ScreenReading | undefined {
  const bottom = lines.findLastIndex((line) => BOTTOM.test(textOf(line).trimEnd()));
  const inside = insideFrame(lines.slice(0, Math.max(0, bottom)));
  // A command's output is framed too, and may well show another pane's dialog.
  if (!REQUEST_HEADER.test(textOf(inside[0] ?? []))) return undefined;
  const menu = readMenu(inside);
  return menu ? { menu } : {};
}

// What stands between the sides of the frame that `lines` end in. Its top may have left the screen.
function insideFrame(lines: Cell[][]): Cell[][] {
  const top = lines.findLastIndex((line) => !SIDE.test(textOf(line).trimEnd()));
  return lines.slice(top + 1).map((line) => {
    const sides = line.map(({ char }) => char);
    return line.slice(sides.indexOf("│") + 2, sides.lastIndexOf("│"));
  });
}
