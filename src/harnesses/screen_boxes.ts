import { DIALOG_HINT } from "./screen_menus.ts";
import { draftOf, filled, type Screen } from "./screen.ts";

/** An input box, and the rows that it spans. */
export interface Box {
  top: number;
  bottom: number;
  draft: string;
  /** Its prompt sign is greyed, as Claude Code's is during a turn. */
  greyed?: boolean;
  /** A dialog has the keyboard, though the box can still be seen. */
  covered?: boolean;
}

// More filled lines than this under a box, and it is a leftover or a quotation.
const MOST_BELOW = 24;

const EDGE = /^\s*[╭╰]?[─━▄▀]{3,}(?:.*[─━▄▀])?[╮╯]?\s*$/;
const FRAMED_PROMPT = /^(?:\s?│)?\s{0,2}([❯›>!*#])(?:\s|$)/;
const COMPOSER_HINT = /context left|% left|\? for shortcuts|⏎ send/;

const BUSY_FOOTER = /\besc (again )?(to )?interrupt\b|^\s*[■⬝]{8}/;
// Claude Code's and Codex's. Their answers are indented, or begin with another sign, so none can pass for one.
const STATUS_LINE = /^[·✢✳✶✻✽*] [^…]*…|^[•◦] .*\((\d+[hms] )+• esc\b/;
const GEMINI_SPINNER = /^ ?[\u2801-\u28ff] /;

/** The lowest input box on a screen, whose text is `rows`. */
export function findBox(screen: Screen, rows: string[]): Box | undefined {
  const boxes = [framedBox, bareBox, opencodeBox].flatMap((find) => find(screen, rows) ?? []);
  const [box] = boxes.sort((a, b) => b.bottom - a.bottom);
  return box && filled(rows.slice(box.bottom + 1)).length <= MOST_BELOW ? box : undefined;
}

/** Whether a turn is running. It goes by where a sign is, since an answer may well quote its words. */
export function isBusy({ top, bottom, greyed }: Box, rows: string[]): boolean {
  if (greyed || rows.slice(bottom + 1).some((row) => BUSY_FOOTER.test(row))) return true;
  const above = filled(rows.slice(0, top));
  // Codex lists what is queued between its status line and the box.
  const status = above.findLast((row) => /^\S/.test(row) && !/^• (Messages to be|Queued follow-up)/.test(row));
  return STATUS_LINE.test(status ?? "") || above.slice(-6).some((row) => GEMINI_SPINNER.test(row));
}

// Claude Code, Codex and Gemini CLI: a prompt sign between two rules, or in a frame.
function framedBox({ lines }: Screen, rows: string[]): Box | undefined {
  for (let top = rows.length - 3; top >= 0; top--) {
    const [prompt, sign] = FRAMED_PROMPT.exec(rows[top + 1] ?? "") ?? [];
    const edge = rows[top] ?? "";
    if (!prompt || !EDGE.test(edge) || edge.includes("╰")) continue;
    // A rule within the draft is indented, unlike the box's own.
    const bottom = rows.findIndex((row, index) => index > top + 1 && EDGE.test(row) && indent(row) <= indent(edge));
    if (bottom < 0 || rows[bottom]?.includes("╭")) continue;
    const inside = lines.slice(top + 1, bottom).map((line) => {
      const border = prompt.includes("│") ? line.findLastIndex((cell) => cell.char === "│") : line.length;
      return line.slice(prompt.length, border);
    });
    return {
      top,
      bottom,
      // In shell mode the "!" that was typed has become the prompt sign, and any text would be run as a command.
      draft: (sign === "!" ? sign : "") + draftOf(inside),
      greyed: sign === "❯" && lines[top + 1]?.find((cell) => cell.char === sign)?.dim,
      // Gemini draws earlier prompts just like its box, and a dialog in a frame in place of the box.
      covered: /^\s*╰/.test(filled(rows.slice(bottom + 1)).at(-1) ?? ""),
    };
  }
  return undefined;
}

function indent(row: string): number {
  return row.search(/\S/);
}

// Older Codex: "›" with no rules. The same sign marks earlier prompts and a menu's choice, so it takes more to be sure.
function bareBox({ lines, cursor }: Screen, rows: string[]): Box | undefined {
  const top = rows.findLastIndex((row) => /^›(\s|$)/.test(row));
  if (top < 0 || rows.slice(top + 1).some((row) => /^\S/.test(row))) return undefined;
  const footer = rows.findLastIndex((row) => row.trim() !== "");
  if (footer > top && DIALOG_HINT.test(rows[footer] ?? "")) return undefined;
  const hasFooter = footer > top && COMPOSER_HINT.test(rows[footer] ?? "");
  if (!hasFooter && !(cursor && cursor.row >= top && cursor.column >= 2)) return undefined;
  const gap = rows.findIndex((row, index) => index > Math.max(top, cursor?.row ?? 0) && row.trim() === "");
  const end = hasFooter && !cursor ? footer : gap < 0 ? rows.length : gap;
  return { top, bottom: end - 1, draft: draftOf(lines.slice(top, end).map((line) => line.slice(2))) };
}

// opencode: a bar down the left that ends in "╹". The last line beside it names the agent and the model.
function opencodeBox({ lines, cursor }: Screen, rows: string[]): Box | undefined {
  const bottom = rows.findLastIndex((row) => /^\s*╹/.test(row));
  const [edge, margin = ""] = /^(\s*)╹▀*/.exec(rows[bottom] ?? "") ?? [];
  if (!edge) return undefined;
  const top = rows.findLastIndex((row, index) => index < bottom && row[margin.length] !== "┃") + 1;
  // A wide window has a side panel to the right of the box.
  const right = edge.endsWith("▀") ? edge.length : undefined;
  const inside = lines.slice(top, bottom - 1).map((line) => line.slice(margin.length + 1, right));
  const shellMode = /^\s*┃\s+Shell(\s{2}|\s*$)/.test(rows[bottom - 1] ?? "");
  // Its dialogs float over the screen, and take the cursor with them.
  const covered = cursor !== undefined && cursor.row < top;
  return top < bottom ? { top, bottom, draft: (shellMode ? "!" : "") + draftOf(inside), covered } : undefined;
}
