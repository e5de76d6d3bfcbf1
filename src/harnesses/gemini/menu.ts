import { effectByLabel, type Effects, type KeyOption, labelAt, menuOptions, withKeyOptions } from "../menu.ts";
import { type Cell, joinRows, type Menu, type MenuOption, rowsOf, textOf } from "../screen.ts";

/** A row of a list, as it is drawn. */
interface Row {
  key?: string;
  label: string;
  checked?: boolean;
  pointed: boolean;
}

const NUMBERED = /^ {0,2}(● )? *(\d{1,2})\. +(?:\[([ x])\] )?(?=\S)/;
const DONE = /^([● ]) {2}Done\s*$/;
// The hint under the model's question or plan. That of any other dialog is indented.
const HINT = /^Enter to (?:select|submit) ·/;
const TABS = /^← .* │ /;

const REQUESTS: Effects = {
  allow: /^(?:Allow once|Yes, allow once)$/,
  widen:
    /^(?:Allow |Yes, (?:allow )?always|Yes, and remember|Trust |Acknowledge and Enable|Accept and Load|Disable loop detection|Use AI Credits)/,
  deny: /^(?:No, suggest changes|Don't trust|Do not enable|Ignore \(|Keep loop detection|Stop(?:$| - ))/,
};
// A yes to either holds until the session ends.
const DIRECTORY_QUESTION = /Do you trust the following folders|Do you want to allow this read\?/;
const DIRECTORIES: Effects = { widen: /^Yes/, deny: /^No$/ };
const PLAN: Effects = { allow: /^Yes, manually/, widen: /^Yes, automatically/ };

const CANCEL: KeyOption = { label: "Cancel (Esc)", keys: ["escape"], effect: "deny" };
const SHOW_ALL: KeyOption = { label: "Show all options (Ctrl+O)", keys: ["ctrl+o"] };

// Four choices, "All of the above" and a free answer.
const HIGHEST_IN_QUESTION = 6;

/** The menu inside a dialog's frame, if the dialog has a numbered list or is the model's question. */
export function readMenu(lines: Cell[][]): Menu | undefined {
  const rows = rowsOf(lines);
  const blankBefore = (end: number): number => rows.findLastIndex((row, index) => index < end && row === "");
  const hint = rows.findLastIndex((row) => HINT.test(row));
  const asks = hint >= 0 && blankBefore(rows.length) < hint;
  // A question or a plan may hold a list of its own, but the real list is the paragraph just above the hint.
  const last = asks ? hint - 2 : rows.findLastIndex((row) => NUMBERED.exec(row)?.[1]);
  const start = blankBefore(last) + 1;
  const end = rows.findIndex((row, index) => index > last && row === "");
  const list = last < 0 || rows[last] === "" ? [] : listRows(lines.slice(start, end < 0 ? undefined : end));
  const review = asks && /to edit\s+answers/.test(rows.slice(hint).join(" "));
  const question = questionOf(rows.slice(0, asks && (review || list.length === 0) ? hint : start));

  if (review) {
    return { question, options: withKeyOptions(optionsOf([{ label: "Submit", pointed: true }], {}), [CANCEL]) };
  }
  if (!asks) {
    const effects = DIRECTORY_QUESTION.test(question) ? DIRECTORIES : REQUESTS;
    return list.length > 0 ? { question, options: optionsOf(list, effects) } : undefined;
  }
  // The model writes a question's labels, so they prove nothing.
  const options = optionsOf(list, /to\s+edit\s+plan/.test(rows.slice(hint).join(" ")) ? PLAN : {});
  if (!rows.slice(start, hint).includes("▼")) return { question, options: withKeyOptions(options, [CANCEL]) };
  return { question, options: withKeyOptions(options, [...hiddenDone(list), SHOW_ALL, CANCEL], HIGHEST_IN_QUESTION) };
}

function listRows(lines: Cell[][]): Row[] {
  return lines.flatMap((line, index): Row[] => {
    const done = DONE.exec(textOf(line));
    if (done) return [{ label: "Done", pointed: done[1] === "●" }];
    const [start, pointer, key, tick] = NUMBERED.exec(textOf(line)) ?? [];
    if (!start) return [];
    const label = labelAt(lines.slice(index), start.length).replace(/ ✓$/, "");
    return [{ key, label, checked: tick ? tick === "x" : undefined, pointed: Boolean(pointer) }];
  });
}

function optionsOf(list: Row[], effects: Effects): MenuOption[] {
  const rows = list.map((row) => ({ ...row, effect: effectByLabel(effects, row.label) }));
  return menuOptions(rows, list.findIndex(({ pointed }) => pointed));
}

// A question shows three rows at a time. "Done" is the last, and the pointer wraps round to it from the first.
function hiddenDone(list: Row[]): KeyOption[] {
  const pointed = list.find(({ pointed }) => pointed);
  if (pointed?.checked === undefined || list.some(({ key }) => !key)) return [];
  return [{ label: "Done", keys: [...Array<"up">(Number(pointed.key)).fill("up"), "enter"] }];
}

function questionOf(rows: string[]): string {
  return joinRows(rows.filter((row) => !TABS.test(row)).map((row) => row.replace(/[╭╰]─+[╮╯]|│/g, "")));
}
