import { countdownMs } from "../failures.ts";
import {
  boxReading,
  type Cell,
  type Cursor,
  draftOf,
  filled,
  type Retry,
  type Screen,
  type ScreenReading,
  textOf,
} from "../screen.ts";

/** A prompt sign between two rules, and what stands around it. */
interface Box {
  /** The row of its upper rule. */
  top: number;
  sign: Cell;
  /** Its lines, without the two columns of the sign. */
  inside: Cell[][];
  /** The filled rows under it: a custom status line, the mode row, notices, subagents or completions. */
  footer: string[];
  /** The footer's row that names the permission mode. */
  modeRow: Cell[];
  /** A no-break space follows the sign, which it does in no other field. */
  isPrompt: boolean;
}

// A session's name is set into the upper rule. Older releases drew a frame.
const RULE = /^(─+( .* ─+)?|╭─+╮|╰─+╯)\s*$/;
const SIGN = /^(│ )?([❯>!])(\s|$)/;
// "Ask permissions" is a mode of Qwen Code, whose box looks much the same.
const MODE_ROW = /^ {2}(-- [A-Z ]+ -- )?(⏸|⏵⏵) (?!Ask permissions)\S|^ {2}\? for shortcuts/;
const SHOWN_ONLY_WHEN_EMPTY = /· (\? for shortcuts|← for agents|esc to interrupt)/;
const STATUS_LINE = /^[·✢✳✶✻✽*] [^…]*…/;
const RETRY_LINE = /^[·✢✳✶✻✽*] (.+?) · retrying(?: in ((?:\d+[smhd] ?)+))?/i;

/** Footers that take the keyboard from a box that stays on the screen. */
const FOOTER_VIEWS: [RegExp, string][] = [
  [/^(❯| ) ◯ main\b/, "a subagent's conversation"],
  [/^❯ [●◯] |^ {2}(⏸|⏵⏵) .* · enter to /, "the list of tasks"],
  [/^ {2}(search prompts|no matching prompt):/, "a search"],
  // A paste arrives in vim's visual mode, but Enter does not submit it. In normal mode both work.
  [/^ {2}-- VISUAL/, "vim's visual mode"],
];

/**
 * Reads a screen that ends in an input box and its footer, and no other.
 *
 * | The box                                                              | Reading                 |
 * | -------------------------------------------------------------------- | ----------------------- |
 * | has unindented output below, or the terminal's cursor is elsewhere   | none: it is a leftover  |
 * | belongs to a subagent or the session list, or its footer has the keys | a view                  |
 * | holds the cursor, or has the mode row below                          | its draft               |
 * | is the prompt and holds text, whatever hint hides the mode row       | its draft               |
 *
 * The cursor alone would not do: Claude Code draws none while its terminal has no focus.
 */
export function readInputBox(screen: Screen): ScreenReading | undefined {
  const rows = screen.lines.map(textOf);
  const box = findBox(screen, rows);
  if (!box) return undefined;
  const view = viewOf(box);
  if (view) return { view };
  const cursor = cursorIn(box, screen.cursor);
  if (box.footer.some((row) => !row.startsWith("  ")) || (screen.cursor && !cursor)) return undefined;
  const draft = typedIn(box, cursor);
  if (box.modeRow.length === 0 && !(box.isPrompt && (cursor || draft))) return undefined;
  return boxReading(draft, isBusy(box, rows), retryIn(statusRow(box, rows)));
}

function findBox({ lines }: Screen, rows: string[]): Box | undefined {
  const bottom = rows.findLastIndex((row) => RULE.test(row));
  const top = rows.findLastIndex((row, index) => index < bottom && RULE.test(row));
  const [, frame = "", sign, gap] = SIGN.exec(rows[top + 1] ?? "") ?? [];
  if (top < 0 || !sign) return undefined;
  const body = lines.slice(top + 1, bottom).map((line) =>
    frame ? line.slice(frame.length, line.findLastIndex(({ char }) => char === "│")) : line
  );
  if (body.slice(1).some((line) => textOf(line.slice(0, 2)).trim())) return undefined;
  return {
    top,
    sign: body[0]![0]!,
    inside: body.map((line) => line.slice(2)),
    footer: filled(rows.slice(bottom + 1)),
    modeRow: lines.slice(bottom + 1).findLast((line) => MODE_ROW.test(textOf(line))) ?? [],
    isPrompt: gap === "\u00a0",
  };
}

function viewOf({ inside, footer, modeRow, isPrompt }: Box): string | undefined {
  const text = textOf(inside[0]!).trim();
  if (/^Message @.*…$/.test(text)) return "a subagent's conversation";
  const listsSessions = text.startsWith("describe a task") || footer.some((row) => /^ {2}enter to /.test(row));
  if (!isPrompt && listsSessions) return "the list of sessions";
  const named = FOOTER_VIEWS.find(([pattern]) => footer.some((row) => pattern.test(row)))?.[1];
  // A narrow pane cuts off the hint, but still highlights the item that has the keyboard.
  return named ?? (modeRow.some(({ inverse }) => inverse) ? "a selection in the footer" : undefined);
}

/** Where the terminal's cursor is within the box's text, or else the one that Claude Code draws. */
function cursorIn({ top, inside }: Box, cursor: Cursor | undefined): Cursor | undefined {
  const row = cursor ? cursor.row - top - 1 : inside.findIndex((line) => line.some(({ inverse }) => inverse));
  if (!inside[row]) return undefined;
  return { row, column: cursor ? cursor.column - 2 : inside[row]!.findIndex(({ inverse }) => inverse) };
}

function typedIn({ sign, inside, modeRow, isPrompt }: Box, cursor: Cursor | undefined): string {
  // In shell mode the "!" that was typed has become the sign, and any text would be run as a command.
  if (sign.char === "!") return `!${draftOf(inside)}`;
  // Without colours a suggestion looks like typed text, and only the footer tells them apart.
  const isColourless = !modeRow.some(({ dim }) => dim);
  if (isColourless && !cursor?.column && SHOWN_ONLY_WHEN_EMPTY.test(textOf(modeRow))) return "";
  if (inside.some((line) => textOf(line).trim())) return draftOf(inside);
  // Blanks show only in the height of the box and the place of the cursor.
  return "\n".repeat(inside.length - 1) || " ".repeat(isPrompt ? Math.max(0, cursor?.column ?? 0) : 0);
}

function statusRow({ top }: Box, rows: string[]): string {
  return rows.slice(0, top).findLast((row) => /^\S/.test(row)) ?? "";
}

function retryIn(status: string): Retry | undefined {
  const [, cause, countdown = ""] = RETRY_LINE.exec(status) ?? [];
  return cause ? { cause, waitMs: countdownMs(countdown) } : undefined;
}

function isBusy(box: Box, rows: string[]): boolean {
  const { sign, modeRow } = box;
  const status = statusRow(box, rows);
  return (sign.char === "❯" && sign.dim) || textOf(modeRow).includes("esc to interrupt") || STATUS_LINE.test(status);
}
