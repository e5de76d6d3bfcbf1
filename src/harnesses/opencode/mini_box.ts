// The input box of `opencode --mini` has no frame. It is known by what follows it: a blank line, and then either the
// status line or a completion list.
import { boxReading, rowsOf, type Screen, type ScreenReading } from "../screen.ts";
import { BUSY, PLACEHOLDER } from "./input_box.ts";

// A narrow pane has the badge alone. An editor's status line has a badge too, but ends otherwise.
const STATUS = /^ ([A-Z][A-Z\d_-]*)($|\s.* (cmd|normal)$|\s.*\binterrupt\b|\s+[■⬝]{8}|\s+Shell mode$)/;
const COMPLETION = /^([/@]|No matching items)/;
const COMPLETED = /^\/\S*$|(^|\s)@\S*$/;

/** Reads the input box of `opencode --mini`. Gives nothing unless it is the lowest thing on the screen. */
export function readMiniBox({ lines, cursor }: Screen): ScreenReading | undefined {
  const rows = rowsOf(lines);
  const last = rows.findLastIndex(Boolean);
  const gap = rows.lastIndexOf("", last);
  if (gap < 2 || (cursor && cursor.row >= gap)) return undefined;
  const top = rows.lastIndexOf("", gap - 2) + 1;
  const text = rows.slice(top, gap).join("\n");
  const under = rows.slice(gap + 1, last + 1);
  if (COMPLETED.test(text) && under.every((row) => COMPLETION.test(row))) return { draft: text };

  const [, mode] = STATUS.exec(rows[last] ?? "") ?? [];
  if (!mode || under.length > 1 || !lines[last]?.[0]?.background) return undefined;
  const hinted = PLACEHOLDER.test(text) && !cursor?.column;
  const blanks = cursor && (cursor.column > 0 || cursor.row < gap - 1) ? " " : "";
  const draft = (mode === "SHELL" ? "!" : "") + (hinted ? "" : text || blanks);
  return boxReading(draft, BUSY.test(rows[last]!));
}
