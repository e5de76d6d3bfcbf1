import { countdownMs } from "../failures.ts";
import { boxReading, type Retry, rowsOf, type Screen, type ScreenReading } from "../screen.ts";
import { readDialog, readDialogAbove } from "./dialog.ts";
import { findInputBox } from "./input_box.ts";
import { isScrolledBack, withoutScrollbar } from "./scrollbar.ts";

// An answer, a notice or an earlier prompt. Whatever is still open is drawn below the last of them.
const SETTLED = /^(?:[✦ℹ✕▀]| ?> )/;
const SPINNER = /^ ?[\u2801-\u28ff] |^ ! Shell awaiting input/;
const TIMER = /\(esc to cancel, \d/;
const QUEUE = "  Queued (press ↑ to edit):";
const RETRIES: [RegExp, cause: string][] = [
  [/^ ?\S Rate limit reached\./, "rate limit reached"],
  [/^ ?\S (Trying to reach |This is taking a bit longer)/, "the model does not answer"],
];

const FOCUSED_SHELL = /^│.* to unfocus\) │$/;
// The header of a focused panel is squeezed, even at 80 columns, and may lose its "(Focused)".
const UNFOCUSED_PANEL = /^│.*\(PID: \d+\)\s+Close .* List \([^)]+\) │$/;

/** Reads a screen of Gemini CLI. */
export function readScreen(screen: Screen): ScreenReading {
  const lines = screen.lines.map(withoutScrollbar);
  const rows = rowsOf(lines);
  const box = findInputBox({ ...screen, lines }, rows);
  if (!box) return readDialog(lines);
  if (box.searching) return { view: "a search of earlier prompts" };

  const start = rows.findLastIndex((row, index) => index < box.top && SETTLED.test(row)) + 1;
  const open = rows.slice(start, box.top);
  const working = open.some((row) => SPINNER.test(row)) || TIMER.test(rows[box.statusRow] ?? "");
  // The box loses its cursor to a dialog, a shell or copy mode, but also in any pane that the person has merely left.
  // There it still takes keys, so the other causes have to be ruled out. With no spinner, they could be out of sight.
  if (!box.hasCursor) {
    const elsewhere = readDialogAbove(lines.slice(start, box.top)) ?? focusElsewhere(open);
    if (elsewhere) return elsewhere;
    if (!working && isScrolledBack(screen.lines, box.statusRow)) return { view: "an earlier part of the conversation" };
    if (!working && startsInFrame(open)) return {};
  }
  // A queued prompt starts the next turn by itself, after the hook has said that this turn ended.
  const queued = open.some((row, index) => row === QUEUE && lines[start + index]![2]!.dim);
  return { ...boxReading(box.draft, working || queued, retryIn(open)), ...(queued && { queued }) };
}

function retryIn(open: string[]): Retry | undefined {
  const status = open.findLast((row) => SPINNER.test(row)) ?? "";
  const cause = RETRIES.find(([pattern]) => pattern.test(status))?.[1];
  return cause ? { cause, waitMs: countdownMs(/Retrying in (\d+s)/.exec(status)?.[1] ?? "") } : undefined;
}

function focusElsewhere(open: string[]): ScreenReading | undefined {
  if (open.some((row) => row.startsWith("In Copy Mode."))) return { view: "copy mode" };
  if (open.some((row) => FOCUSED_SHELL.test(row))) return { view: "an embedded shell" };
  const hasPanel = open.some((row) => row.startsWith("└"));
  return hasPanel && !open.some((row) => UNFOCUSED_PANEL.test(row)) ? { view: "a background shell" } : undefined;
}

// Only the header of a running command says that it has the keyboard.
function startsInFrame(open: string[]): boolean {
  return /^[│╰]/.test(open.find((row) => /^[╭┌│╰]/.test(row)) ?? "");
}
