import { type Cell, type MenuOption, type Screen, type ScreenReading, textOf } from "./screen_reader.ts";

/** Something that takes input, and the row at which it ends. */
interface Found {
  row: number;
  reading: ScreenReading;
}

// More filled lines than this under a box or a menu, and it is a leftover or a quotation.
const MOST_BELOW_BOX = 24;
const MOST_BELOW_MENU = 12;

const EDGE = /^\s*[╭╰]?[─━▄▀]{3,}(?:.*[─━▄▀])?[╮╯]?\s*$/;
const FRAMED_PROMPT = /^(?:\s?│)?\s{0,2}[❯>!*#](?:\s|$)/;
const OPTION = /^([\s│┃]*)([❯›>●▌]?)[\s↑↓]*(\d{1,2})\.\s+(\S.*?)[\s│]*$/;
const DIALOG_HINT = /\benter to (confirm|select|continue|submit answer)|\besc dismiss\b/i;
const COMPOSER_HINT = /context left|% left|\? for shortcuts|⏎ send/;
const BUSY = /\besc (again )?(to )?interrupt\b|\(esc to cancel, /i;
const BUTTONS = /Allow once|Allow always|Always allow|Reject/g;

/**
 * Reads the screen of Claude Code, Codex, Gemini CLI or opencode. Each draws what takes input below its transcript, so
 * of all the boxes and menus on a screen only the lowest is live.
 */
export function readScreen(screen: Screen): ScreenReading {
  const rows = screen.lines.map(textOf);
  const boxes = [framedBox, codexBox, opencodeBox].map((find) => find(screen, rows));
  const box = lowest(boxes, rows, MOST_BELOW_BOX);
  const menu = lowest([numberedMenu(rows), buttonMenu(screen, rows)], rows, MOST_BELOW_MENU) ?? otherDialog(rows);
  if (menu && (!box || menu.row > box.row)) return menu.reading;
  const busy = filled(rows).slice(-12).some((row) => BUSY.test(row));
  return { ...box?.reading, ...(busy ? { busy } : {}) };
}

function filled(rows: string[]): string[] {
  return rows.filter((row) => /[^\s│┃]/.test(row));
}

function lowest(found: (Found | undefined)[], rows: string[], mostBelow: number): Found | undefined {
  const [last] = found.filter((each): each is Found => each !== undefined).sort((a, b) => b.row - a.row);
  return last && filled(rows.slice(last.row + 1)).length <= mostBelow ? last : undefined;
}

// What a person typed: not the dim suggestion, nor the cursor that a program draws on a suggestion's first letter.
function draftOf(lines: Cell[][]): string {
  const isTyped = (cell: Cell, index: number, line: Cell[]): boolean =>
    !cell.dim && !(cell.inverse && line[index + 1]?.dim);
  const typed = lines.map((line) => textOf(line.filter(isTyped)).trim()).join("\n").trim();
  // The note that stands for a long paste may be dim too, and is a draft all the same.
  return typed || (/\[Pasted [^\]]*\]/i.exec(lines.map(textOf).join(""))?.[0] ?? "");
}

// Claude Code and Gemini CLI: a prompt sign between two rules, or in a frame.
function framedBox({ lines }: Screen, rows: string[]): Found | undefined {
  for (let top = rows.length - 3; top >= 0; top--) {
    const prompt = FRAMED_PROMPT.exec(rows[top + 1] ?? "")?.[0];
    const edge = rows[top] ?? "";
    if (!prompt || !EDGE.test(edge) || edge.includes("╰")) continue;
    // A rule within the draft is indented, unlike the box's own.
    const bottom = rows.findIndex((row, index) => index > top + 1 && EDGE.test(row) && indent(row) <= indent(edge));
    if (bottom < 0 || rows[bottom]?.includes("╭")) continue;
    const inside = lines.slice(top + 1, bottom).map((line) => {
      const border = prompt.includes("│") ? line.findLastIndex((cell) => cell.char === "│") : line.length;
      return line.slice(prompt.length, border);
    });
    return { row: bottom, reading: { draft: draftOf(inside) } };
  }
  return undefined;
}

function indent(row: string): number {
  return row.search(/\S/);
}

// Codex: "›" with no frame. The same sign marks earlier prompts and a menu's choice, so it takes more to be sure.
function codexBox({ lines, cursor }: Screen, rows: string[]): Found | undefined {
  const top = rows.findLastIndex((row) => /^›(\s|$)/.test(row));
  if (top < 0 || rows.slice(top + 1).some((row) => /^\S/.test(row))) return undefined;
  const footer = rows.findLastIndex((row) => row.trim() !== "");
  if (footer > top && DIALOG_HINT.test(rows[footer] ?? "")) return undefined;
  const hasFooter = footer > top && COMPOSER_HINT.test(rows[footer] ?? "");
  if (!hasFooter && !(cursor && cursor.row >= top && cursor.column >= 2)) return undefined;
  const gap = rows.findIndex((row, index) => index > Math.max(top, cursor?.row ?? 0) && row.trim() === "");
  const end = hasFooter && !cursor ? footer : gap < 0 ? rows.length : gap;
  return { row: end - 1, reading: { draft: draftOf(lines.slice(top, end).map((line) => line.slice(2))) } };
}

// opencode: a bar down the left that ends in "╹". The last line beside it names the agent and the model.
function opencodeBox({ lines }: Screen, rows: string[]): Found | undefined {
  const bottom = rows.findLastIndex((row) => /^\s*╹/.test(row));
  const [edge, margin = ""] = /^(\s*)╹▀*/.exec(rows[bottom] ?? "") ?? [];
  if (!edge) return undefined;
  const top = rows.findLastIndex((row, index) => index < bottom && row[margin.length] !== "┃") + 1;
  // A wide window has a side panel to the right of the box.
  const right = edge.endsWith("▀") ? edge.length : undefined;
  const inside = lines.slice(top, bottom - 1).map((line) => line.slice(margin.length + 1, right));
  return top < bottom ? { row: bottom, reading: { draft: draftOf(inside) } } : undefined;
}

// A numbered list is a menu if it has a pointer at one line, or a dialog's help under it.
function numberedMenu(rows: string[]): Found | undefined {
  const options: MenuOption[] = [];
  let pointed = false;
  let last = -1;
  for (let row = rows.length - 1; row >= 0 && options[0]?.key !== "1"; row--) {
    const [, margin = "", pointer, key, label = ""] = OPTION.exec(rows[row] ?? "") ?? [];
    if (!key) continue;
    if (options[0] && Number(key) !== Number(options[0].key) - 1) break;
    // Gemini points with "●" inside a frame; outside one it is the bullet before an answer.
    pointed ||= pointer === "●" ? margin.includes("│") : Boolean(pointer);
    options.unshift({ key, label });
    last = Math.max(last, row);
  }
  const isMenu = options.length > 1 && (pointed || rows.slice(last + 1).some((row) => DIALOG_HINT.test(row)));
  return isMenu ? { row: last, reading: { menu: { options } } } : undefined;
}

// opencode asks for permission with a row of buttons. They take arrows and Enter; the chosen one has its own colour.
function buttonMenu({ lines }: Screen, rows: string[]): Found | undefined {
  const row = rows.findLastIndex((text) => /^[\s┃]*Allow once\s.*\sReject\b/.test(text));
  if (row < 0) return undefined;
  const buttons = [...(rows[row] ?? "").matchAll(BUTTONS)];
  const colours = buttons.map((button) => lines[row]?.[button.index ?? 0]?.background);
  const chosen = Math.max(0, colours.findIndex((colour) => colours.indexOf(colour) === colours.lastIndexOf(colour)));
  const options = buttons.map(([label], index): MenuOption => {
    const moves = Array<string>(Math.abs(index - chosen)).fill(index < chosen ? "left" : "right");
    return { key: String(index + 1), label, keys: [...moves, "enter"] };
  });
  return { row, reading: { menu: { options } } };
}

function otherDialog(rows: string[]): Found | undefined {
  const row = rows.findLastIndex((text) => DIALOG_HINT.test(text));
  return lowest([row < 0 ? undefined : { row, reading: { menu: { options: [] } } }], rows, 2);
}
