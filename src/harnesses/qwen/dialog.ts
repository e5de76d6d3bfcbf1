import { effectByLabel, type Effects, type KeyOption, menuOptions, numberedRows, withKeyOptions } from "../menu.ts";
import { type Cell, filled, joinRows, rowsOf, type ScreenReading } from "../screen.ts";

const WAITS = /^ {2}\S{1,3} +Waiting for user confirmation/;
const CALL = /^ +(?:\? \S|Approval requested by )/;
const QUESTION_HINT = /↑\/↓: Navigate/;
const EFFECTS: Effects = {
  allow: /^Yes, (?:allow once|and manually approve)/,
  widen: /^(?:Always allow|Allow always|Yes, allow always|Yes, and auto-accept|Trust )/,
  deny: /^(?:No$|No, (?:suggest changes|keep planning)|Don't trust)/,
};
const CANCEL: KeyOption = { label: "Cancel (Esc)", keys: ["escape"], effect: "deny" };

/** Reads the request or the framed dialog that stands at the foot of the screen, in place of the input box. */
export function readDialog(all: Cell[][]): ScreenReading {
  const lines = all.map(withoutScrollbar);
  const rows = rowsOf(lines);
  const waits = rows.findLastIndex((row) => WAITS.test(row));
  const isFramed = /^ {2,3}╰─+╯?$/.test(filled(rows).at(-1) ?? "");
  if (waits < 0 && !isFramed) return {};
  const end = isFramed ? rows.length : waits;
  const start = rows.findLastIndex((row, index) => index < end && (isFramed ? /^ {2,3}╭/ : CALL).test(row));
  const dialog = lines.slice(Math.max(start, 0), end);
  const list = numberedRows(dialog);
  const pointed = list.findIndex(({ pointer }) => pointer);
  if (pointed < 0) return isFramed ? { view: "a dialog" } : { menu: { options: [] } };

  const text = rowsOf(dialog);
  const question = joinRows(text.slice(0, list[0]!.row).map((row) => row.replace(/^ +\? | ←$|[╭╰]?─+[╮╯]?|│/g, "")));
  if (!text.slice(list.at(-1)!.row).some((row) => QUESTION_HINT.test(row))) {
    const options = list.map((row) => ({ ...row, effect: effectByLabel(EFFECTS, row.label) }));
    return { menu: { question, options: menuOptions(options, pointed) } };
  }
  // The model writes a question's labels, so they prove nothing. The line under each describes it.
  const choices = list.map(({ key, row, column }) => ({ key, label: text[row]!.slice(column) }));
  return { menu: { question, options: withKeyOptions(menuOptions(choices, pointed), [CANCEL]) } };
}

function withoutScrollbar(line: Cell[]): Cell[] {
  const last = line.findLastIndex(({ char }) => char.trim());
  return /[█│]/.test(line[last]?.char ?? "") ? line.slice(0, last) : line;
}
