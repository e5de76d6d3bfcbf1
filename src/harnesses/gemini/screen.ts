import { type Screen, type ScreenReading, textOf } from "../screen.ts";
import { readDialog, readDialogAbove } from "./dialog.ts";
import { findInputBox } from "./input_box.ts";

// An answer, a notice or an earlier prompt. Whatever is still open is drawn below the last of them.
const SETTLED = /^(?:[✦ℹ✕▀]| ?> )/;
const SPINNER = /^ ?[\u2801-\u28ff] |^ ! Shell awaiting input/;
const TIMER = /\(esc to cancel, \d/;
const QUEUE = "  Queued (press ↑ to edit):";

const FOCUSED_SHELL = /^│.*(?: to unfocus\) │$|\(Focused)/;
// A header that is squeezed may have lost its "(Focused)".
const UNFOCUSED_PANEL = /^│.*\(PID: \d+\)\s+Close .* List \([^)]+\) │$/;

/** Reads a screen of Gemini CLI. */
export function readScreen(screen: Screen): ScreenReading {
  const rows = screen.lines.map((line) => textOf(line).trimEnd());
  const box = findInputBox(screen, rows);
  if (!box) return readDialog(screen.lines);
  if (box.searching) return { view: "a search of earlier prompts" };

  const start = rows.findLastIndex((row, index) => index < box.top && SETTLED.test(row)) + 1;
  const open = rows.slice(start, box.top);
  const working = open.some((row) => SPINNER.test(row)) || TIMER.test(rows[box.statusRow] ?? "");
  const elsewhere = box.hasCursor
    ? undefined
    : readDialogAbove(screen.lines.slice(start, box.top)) ?? focusElsewhere(open, working);
  // A queued prompt starts the next turn by itself, after the hook has said that this turn ended.
  const queued = open.some((row, index) => row === QUEUE && screen.lines[start + index]![2]!.dim);
  return elsewhere ?? (working || queued ? { draft: box.draft, busy: true } : { draft: box.draft });
}

// The box loses its cursor to a shell or to copy mode, but also in any pane that the person has merely left. In that
// case it still takes keys, so each of the others has to be ruled out.
function focusElsewhere(open: string[], working: boolean): ScreenReading | undefined {
  if (open.some((row) => row.startsWith("In Copy Mode."))) return { view: "copy mode" };
  if (open.some((row) => FOCUSED_SHELL.test(row))) return { view: "an embedded shell" };
  if (open.some((row) => row.startsWith("└")) && !open.some((row) => UNFOCUSED_PANEL.test(row))) return {};
  // A running command that has the keyboard says so in its header alone, and takes the spinner away.
  const headerHidden = /^[│╰]/.test(open.find((row) => /^[╭┌│╰]/.test(row)) ?? "");
  return headerHidden && !working ? {} : undefined;
}
