import { effectByLabel, type Effects, type KeyOption, menuOptions, withKeyOptions } from "../menu.ts";
import { type Cell, filled, joinRows, lastRules, type Menu, rowsOf, type ScreenReading } from "../screen.ts";

const OPTION = /^ {0,2}(❯ )?(\d{1,2})\. (\S.*)/;
const HINT = /\benter (?:to )?(?:select|confirm|accept)\b|\besc (?:to )?(?:cancel|close)\b/i;
const REQUEST = /\bDo you want to /;
const REQUESTS: Effects = { allow: /^Yes$/, widen: /^Yes, /, deny: /^No\b/ };
// Even the plain yes to a folder holds until the session ends.
const FOLDERS: Effects = { widen: /^Yes/, deny: /^No\b/ };
const FOLDER_QUESTION = /Do you trust the files|\bAllow (?:directory|path) access\b/;
const CANCEL: KeyOption = { label: "Cancel (Esc)", keys: ["escape"], effect: "deny" };

/** Reads the dialog that stands at the foot of the screen, in place of the input box. */
export function readDialog(lines: Cell[][]): ScreenReading | undefined {
  const rows = rowsOf(lines);
  const last = rows.findLastIndex((row) => row !== "");
  if (/^╰─+╯$/.test(rows[last] ?? "")) return readFrame(rows.slice(0, last));
  const [top = -1, bottom] = lastRules(rows, /^─{8,}$/) ?? [];
  if (bottom === last && /needs information/.test(rows[top + 1] ?? "")) {
    return { menu: readQuestion(rows.slice(top + 2, bottom)) };
  }
  const hasSearch = rows.some((row, index) => row.startsWith(" ❯  ") && /^ ─{8,}$/.test(rows[index - 1] ?? ""));
  return hasSearch && HINT.test(joinRows(filled(rows).slice(-3))) ? { menu: { options: [] } } : undefined;
}

// The top of the frame may have left the screen.
function readFrame(rows: string[]): ScreenReading | undefined {
  const inside = rows.slice(rows.findLastIndex((row) => !row.startsWith("│")) + 1)
    .map((row) => row.replace(/^│ ?| *│$/g, ""));
  const end = inside.lastIndexOf("");
  if (!/^↑\/?↓/.test(inside[end + 1] ?? "")) return undefined;
  const start = inside.slice(0, end).lastIndexOf("") + 1;
  const list = listRows(inside.slice(start, end));
  if (list[0]?.key !== "1") return { view: "a dialog" };
  const question = joinRows(inside.slice(0, start).map((row) => row.replace(/[╭╰]?─+[╮╯]?|│/g, "")));
  const effects = FOLDER_QUESTION.test(question) ? FOLDERS : REQUEST.test(question) ? REQUESTS : {};
  const options = menuOptions(
    list.map((row) => ({ ...row, effect: effectByLabel(effects, row.label) })),
    list.findIndex(({ pointed }) => pointed),
  );
  // That row is a field for the reason, and takes no Enter while it is empty.
  return {
    menu: {
      question,
      options: options.map((option) =>
        option.label.includes("(Esc to stop)") ? { ...option, keys: ["escape"] } : option
      ),
    },
  };
}

// A label wraps to no fixed column.
function listRows(rows: string[]): { key: string; label: string; pointed: boolean }[] {
  const list: ReturnType<typeof listRows> = [];
  for (const row of rows) {
    const [, pointer, key, label = ""] = OPTION.exec(row) ?? [];
    if (key) list.push({ key, label, pointed: Boolean(pointer) });
    else if (list.length > 0) list.at(-1)!.label += ` ${row.trim()}`;
  }
  return list;
}

// The model writes a question's labels, so they prove nothing.
function readQuestion(rows: string[]): Menu {
  const pointed = rows.findLastIndex((row) => row.startsWith(" ❯ "));
  const isChoice = (row: string): boolean => /^ [❯ ] \S/.test(row);
  const start = rows.findLastIndex((row, index) => index <= pointed && !isChoice(row)) + 1;
  const end = rows.findIndex((row, index) => index > pointed && !isChoice(row));
  const choices = pointed < 0 ? [] : rows.slice(start, end).map((row) => ({ label: row.slice(3) }));
  const question = joinRows(rows.slice(0, pointed < 0 ? rows.indexOf("", 1) : start));
  return { question, options: withKeyOptions(menuOptions(choices, pointed - start), [CANCEL]) };
}
