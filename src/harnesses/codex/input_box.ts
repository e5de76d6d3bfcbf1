// Codex draws one kind of box for every thread, and leaves it on the screen while something else has the keyboard:
//
// | What has the keyboard                       | How the box differs                  |
// | ------------------------------------------- | ------------------------------------ |
// | A side conversation, a read-only subagent   | Its placeholder, and a label below   |
// | A subagent that takes prompts               | Only the label below, its nickname   |
// | The transcript (Esc Esc, F3, F4), a sidebar | Its prompt sign is dim               |
// | The Ctrl-X menu, the presets                | They break its rules                 |
// | A floating confirmation, Ctrl-R             | Its row of hints is gone or replaced |
// | A shell, a line editor                      | Their output is below it             |
import { type Cell, draftOf, filled, type Screen, textOf } from "../screen.ts";

/** The main conversation's input box. */
export interface InputBox {
  top: number;
  draft: string;
  /** The last row below it, or "". */
  hints: string;
}

const PROMPT = /^[›»!](?: |$)/;
const RULE = /^─{8,}$/;
const PLACEHOLDER = "Ask Codex to do anything";
const MAX_FOOTER_ROWS = 8;

// How the row under an empty box begins. The keys can be rebound, and a narrow pane keeps only what is set to the right.
const HINTS =
  /^ {2}(\S+ (for (agents|shortcuts)|(again )?to (edit previous|interrupt|quit)|\/ esc close)|(New activity · )?\S+ latest| .*\d+% context left)\b/;
// Older releases have no rules, and vary the placeholder.
const OLDER_HINTS = /^ {2}(\? for shortcuts +\d+% context left|\d+% context left · \? for shortcuts)$/;
const OTHER_PLACEHOLDER = /^(Ask a follow-up|Viewing sub-agent|Input disabled)/;
const OTHER_FOOTER =
  /^ {2}reverse-i-search:|\bSide\b.* from main|\besc (to )?(back|cancel|clear|dismiss)\b|external editor/m;
// A thread's label: "Agent", "Goodall [explorer]", "`/root/scout`". The main thread has none, or "Main [default]".
const OTHER_THREAD =
  /^(?!(Main|Ready|Starting|Working|Thinking|Waiting)\b)([A-Z][a-z]+( the \d\w+)?( \[.*\])?|`\/.*`)$/;

const TIMER = /\((\d+[hms] )+•/;
const QUEUE = /^• (Messages to be|Queued follow-up)/;

/** The main conversation's input box, if it has the keyboard. `rows` is the screen's text. */
export function findInputBox({ lines, cursor }: Screen, rows: string[]): InputBox | undefined {
  const first = rows.findLastIndex((row) => PROMPT.test(row));
  const sign = lines[first]?.[0];
  // The same sign in reverse video is a list's pointer.
  if (!sign || sign.dim || sign.inverse) return undefined;
  const ruled = RULE.test(rows[first - 1] ?? "");
  const end = ruled ? rows.indexOf(rows[first - 1]!, first) : bareEnd(rows, first, cursor?.row);
  if (end < 0 || (!ruled && rows[first - 1])) return undefined;
  if (cursor && (cursor.row < first || cursor.row >= end)) return undefined;

  const footer = filled(rows.slice(end + 1));
  const indented = [...rows.slice(first + 1, end), ...footer].every((row) => /^( {2}|$)/.test(row));
  if (!indented || footer.length > MAX_FOOTER_ROWS || OTHER_FOOTER.test(footer.join("\n"))) return undefined;
  if (namesOtherThread(lines.slice(end + 1))) return undefined;
  const hints = footer.at(-1) ?? "";
  // The empty box of Claude Code or Qwen Code in shell mode looks the same but for these words.
  if (/^!( {2}|$)/.test(rows[first]!) && !hints.includes("Shell mode")) return undefined;
  // With no rules around it, a draft looks like an earlier prompt or a menu's row.
  if (!ruled && !cursor && footer.length === 0) return undefined;

  const inside = lines.slice(first, end).map((line) => line.slice(2));
  // In shell mode the "!" that was typed has become the prompt sign.
  const typed = (sign.char === "!" ? "!" : "") + draftOf(inside);
  const draft = typed || untyped(inside.map(textOf).join("\n").trim(), hints, ruled);
  return draft === undefined ? undefined : { top: ruled ? first - 1 : first, draft, hints };
}

/** Whether a turn is running. It goes by a sign's place and style, since an answer may quote its words. */
export function isBusy({ top, hints }: InputBox, lines: Cell[][]): boolean {
  if (/^ {2}(\S+ for agents · )?\S+ to (interrupt|queue)\b/.test(hints)) return true;
  const status = lines.slice(0, top).findLast((line) => /^\S/.test(textOf(line)) && !QUEUE.test(textOf(line))) ?? [];
  return TIMER.test(textOf(status.filter(({ dim }) => dim)));
}

// The status line's own items are coloured, which tells a title of one word from a label.
function namesOtherThread(footer: Cell[][]): boolean {
  const uncoloured = ({ char, foreground, dim }: Cell): string => foreground && !dim ? "#" : char;
  const status = filled(footer.map((line) => line.map(uncoloured).join("").trim()));
  const hints = status.pop() ?? "";
  // The status line wraps, and ends with the label. Where there is no status line, the label is among the hints.
  const items = [status.join(" ").split("·").at(-1)!, ...hints.split(/·| {2}/)];
  return items.some((item) => OTHER_THREAD.test(item.trim()));
}

// A shaded box has no rules, nor has one without colours. Such a box ends at the blank row above the footer.
function bareEnd(rows: string[], first: number, cursorRow = first): number {
  const last = rows.findLastIndex((row) => row !== "");
  const gap = rows.findLastIndex((row, index) => index > Math.max(first, cursorRow) && index < last && row === "");
  return gap < 0 ? rows.indexOf("", Math.max(first, cursorRow) + 1) : gap;
}

// The draft of a box that shows nothing typed. The placeholder goes as soon as the box holds even a blank.
function untyped(placeholder: string, hints: string, ruled: boolean): string | undefined {
  if (!ruled && OLDER_HINTS.test(hints) && !OTHER_PLACEHOLDER.test(placeholder)) return "";
  if (placeholder === "") return " ";
  const isMain = placeholder.startsWith("Ask Codex") && PLACEHOLDER.startsWith(placeholder);
  return isMain && HINTS.test(hints) ? "" : undefined;
}
