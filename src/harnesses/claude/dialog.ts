import { type KeyOption, labelAt, menuOptions, numberedRows, withKeyOptions } from "../menu.ts";
import { type Cell, filled, joinRows, type Menu, type Screen, textOf } from "../screen.ts";
import { effectOf, requestOf } from "./requests.ts";

/** A row that the pointer can be on. */
interface Choice {
  row: number;
  key?: string;
  label: string;
  checked?: boolean;
}

const POINTER = /^ *❯ +(?=\S)/;
const EDGE = /^[─▔]{3}/;
const TICK = /^\[(.)\] /;
const BUTTON = /^[ ❯]+(Submit|Next)\s*$/;
const ANSWER_HINT = /\benter to (confirm|select)\b|\besc to decline\b/i;
const CANCEL: KeyOption = { label: "Cancel (esc)", keys: ["escape"], effect: "deny" };

/** Reads the dialog at the foot of a screen. */
export function readDialog({ lines }: Screen): Menu | undefined {
  const rows = lines.map(textOf);
  const pointer = rows.findLastIndex((row) => POINTER.test(row));
  const help = filled(rows).slice(-2).join(" ").replace(/\s+/g, " ");
  const numbered = numberedChoices(lines, rows, pointer);
  const choices = numbered.length > 0 || !ANSWER_HINT.test(help) ? numbered : plainChoices(lines, rows, pointer);
  const [first, last] = [choices[0], choices.at(-1)];
  // Unindented output below the options, unless it is their help, shows that they were left behind.
  const isLive = last && !rows.slice(last.row + 1).some((row) => /^\S/.test(row) && !ANSWER_HINT.test(row));
  if (!first || !isLive || choices.length < 2) {
    return /\benter to confirm\b|\besc to decline\b/i.test(help) && help.startsWith(" ") ? { options: [] } : undefined;
  }
  const heading = headingOf(rows.slice(0, first.row));
  const request = requestOf(heading, help);
  const pointed = choices.filter(({ row }) => POINTER.test(rows[row]!));
  // A small pane hides some options, and no other row may take their numbers.
  const hidden = Number(/\+(\d+) more option/.exec(rows.slice(last.row).join(" "))?.[1] ?? 0);
  const keyAt = (index: number): string => String(index + hidden + 1);
  const options = menuOptions(
    choices.map(({ key, label, checked }, index) => (
      { key: key ?? keyAt(index), label, checked, effect: request && effectOf(request, label) }
    )),
    pointed.length === 1 ? choices.indexOf(pointed[0]!) : -1,
  );
  const question = joinRows(heading.map((row) => row.replace(/[─▔╌│]+/g, " ")));
  // Escape turns down a request that has no row for that, or only one that opens a text field.
  const needsCancel = request && !options.some(({ effect }) => effect === "deny");
  return { question, options: needsCancel ? withKeyOptions(options, [CANCEL], options.length + hidden) : options };
}

function numberedChoices(lines: Cell[][], rows: string[], pointer: number): Choice[] {
  const margin = rows[pointer]?.indexOf("❯") ?? 0;
  // A description may hold a numbered list of its own, which is indented further than the options.
  const outer = lines.map((line, row) => rows[row]!.search(/\S/) > margin + 3 ? [] : line);
  const numbered = numberedRows(outer);
  const choices: Choice[] = numbered.map(({ row, key, column }) => {
    const [tick = "", mark] = TICK.exec(textOf(lines[row]!.slice(column))) ?? [];
    const label = labelAt(lines.slice(row), column + tick.length);
    return { row, key, label, checked: mark ? mark !== " " : undefined };
  });
  const lastTicked = choices.findLast(({ checked }) => checked !== undefined);
  const button = lastTicked ? rows.findLastIndex((text, row) => row > lastTicked.row && BUTTON.test(text)) : -1;
  if (button >= 0) choices.push({ row: button, label: BUTTON.exec(rows[button]!)![1]! });
  return choices.some(({ row }) => row === pointer) ? choices.sort((a, b) => a.row - b.row) : [];
}

/** The rows of the paragraph around the pointer that begin where its label does. */
function plainChoices(lines: Cell[][], rows: string[], pointer: number): Choice[] {
  const column = POINTER.exec(rows[pointer] ?? "")?.[0].length;
  const start = rows.findLastIndex((text, row) => row < pointer && !text.trim());
  const end = rows.findIndex((text, row) => row > pointer && !text.trim());
  return rows.flatMap((text, row) =>
    row > start && (row < end || end < 0) && text.search(/[^\s❯]/) === column
      ? [{ row, label: labelAt([lines[row]!], column) }]
      : []
  );
}

/** The filled rows from a dialog's upper edge to its options, or all of them if the edge has scrolled away. */
function headingOf(above: string[]): string[] {
  const rows = filled(above);
  // The classic renderer draws a second edge between a plan and its question.
  const edge = rows.findLastIndex((row, index) => EDGE.test(row) && !/^ *╌/.test(rows[index - 1] ?? ""));
  return rows.slice(Math.max(edge, 0));
}
