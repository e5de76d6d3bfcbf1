import { type Cell, filled, type MenuOption, type Screen, textOf } from "./screen.ts";

/** A menu, and the row of its last option. */
export interface Menu {
  row: number;
  options: MenuOption[];
}

/** The help line under a dialog. */
export const DIALOG_HINT: RegExp =
  /\benter (to )?(confirm|select|continue|submit answer)\b|\besc (dismiss|back|to (decline|close|go back))\b|(^|·)\s*esc to cancel\b/i;

// More filled lines than this under a menu, and it is a leftover or a quotation.
const MOST_BELOW = 12;

const OPTION = /^([\s│┃]*)([❯›>●▌]?)[\s↑↓]*(\d{1,2})\.\s+(?=\S)/;
const BUTTONS = /Allow once|Allow always|Always allow|Reject|Confirm|Cancel/g;

/** The lowest menu on a screen, whose text is `rows`. It has no options if they cannot be made out. */
export function findMenu(screen: Screen, rows: string[]): Menu | undefined {
  const menus = [numberedMenu, buttonMenu].flatMap((find) => find(screen, rows) ?? []);
  const [menu] = menus.sort((a, b) => b.row - a.row);
  const near = menu && filled(rows.slice(menu.row + 1)).length <= MOST_BELOW ? menu : undefined;
  const hint = rows.findLastIndex((row) => DIALOG_HINT.test(row));
  if (hint < 0 || filled(rows.slice(hint + 1)).length > 2) return near;
  const plain = plainMenu(rows.slice(0, hint));
  return near && (!plain || near.row >= plain.row) ? near : plain ?? { row: hint, options: [] };
}

function option(key: number | string, label: string, selected: boolean): MenuOption {
  return selected ? { key: String(key), label, selected } : { key: String(key), label };
}

// Options that have no key of their own are reached from the selected one.
function byArrows(labels: string[], selected: number, [back, forward]: [string, string]): MenuOption[] {
  return labels.map((label, index) => {
    const moves = Array<string>(Math.abs(index - selected)).fill(index < selected ? back : forward);
    return { ...option(index + 1, label, index === selected), keys: [...moves, "enter"] };
  });
}

// A numbered list is a menu if it has a pointer at one line, or a dialog's help under it.
function numberedMenu({ lines }: Screen, rows: string[]): Menu | undefined {
  const found: { key: string; label: string; pointed: boolean; bright: boolean }[] = [];
  let last = -1;
  for (let row = rows.length - 1; row >= 0 && found[0]?.key !== "1"; row--) {
    const [start = "", margin = "", pointer, key] = OPTION.exec(rows[row] ?? "") ?? [];
    if (!key) continue;
    if (found[0] && Number(key) !== Number(found[0].key) - 1) break;
    // Gemini points with "●" inside a frame; outside one it is the bullet before an answer.
    const pointed = pointer === "●" ? margin.includes("│") : Boolean(pointer);
    const bright = !lines[row]?.[start.indexOf(key)]?.dim;
    found.unshift({ key, label: labelAt(lines.slice(row), start.length), pointed, bright });
    last = Math.max(last, row);
  }
  const hasPointer = found.some(({ pointed }) => pointed);
  if (found.length < 2 || !(hasPointer || rows.slice(last + 1).some((row) => DIALOG_HINT.test(row)))) return undefined;
  // opencode has no pointer, and dims the numbers of the other options.
  const marked = found.filter(({ pointed, bright }) => hasPointer ? pointed : bright);
  const selected = found.findIndex((each) => marked.length === 1 && each === marked[0]);
  // Where Codex asks to trust a folder or hooks, a digit does not confirm.
  if (selected >= 0 && rows.slice(last + 1).some((row) => /^\s*enter (continue\b|confirm · esc skip)/.test(row))) {
    return { row: last, options: byArrows(found.map(({ label }) => label), selected, ["up", "down"]) };
  }
  return { row: last, options: found.map(({ key, label }, index) => option(key, label, index === selected)) };
}

// A label goes on in the lines that are indented to its column, unless they are dim, as a description is.
function labelAt(lines: Cell[][], column: number): string {
  const wraps = (line: Cell[]): boolean =>
    /^[\s│┃]*$/.test(textOf(line.slice(0, column))) && /\S/.test(line[column]?.char ?? "") && !line[column]?.dim;
  const end = lines.findIndex((line, index) => index > 0 && !wraps(line));
  // Beyond a wide gap is a frame's side, or a side panel.
  return lines.slice(0, end < 0 ? undefined : end)
    .map((line) => textOf(line.slice(column)).replace(/\s{3}.*|[\s│]+$/, "")).join(" ");
}

// opencode asks for permission with a row of buttons. The selected one has its own colour, and the others are dim.
function buttonMenu({ lines }: Screen, rows: string[]): Menu | undefined {
  const row = rows.findLastIndex((text) => /^[\s┃]*(Allow once\s.*\sReject|Confirm\s{2,}Cancel)\b/.test(text));
  if (row < 0) return undefined;
  const buttons = [...(rows[row] ?? "").matchAll(BUTTONS)];
  const cells = buttons.map((button) => lines[row]?.[button.index ?? 0]);
  const selected = cells.findIndex((cell) =>
    !cell?.dim && cells.filter((other) => other?.background === cell?.background).length === 1
  );
  return { row, options: byArrows(buttons.map(([label]) => label), Math.max(0, selected), ["left", "right"]) };
}

// Claude Code's dialogs at start have a pointer but no numbers. `rows` ends just above the dialog's help.
function plainMenu(rows: string[]): Menu | undefined {
  const row = rows.findLastIndex((text) => text.trim() !== "");
  const block = rows.slice(rows.findLastIndex((text, index) => index < row && text.trim() === "") + 1, row + 1);
  const column = block.map((text) => /^\s+❯ (?!\d+\.)/.exec(text)?.[0].length).find(Boolean);
  const choices = block.filter((text) => text.search(/[^\s❯]/) === column);
  if (choices.length < 2) return undefined;
  const selected = choices.findIndex((text) => text.includes("❯"));
  return { row, options: byArrows(choices.map((text) => text.slice(column).trim()), selected, ["up", "down"]) };
}
