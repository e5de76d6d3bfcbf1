import { type KeyOption, menuOptions, withKeyOptions } from "../menu.ts";
import { type Cell, type Menu, textOf } from "../screen.ts";
import { isVisible, paragraphTop, sameColour, singledOut, wordsOf } from "./panel.ts";

// A narrow pane wraps the help line column by column, which shuffles its words.
const HELP = /^( +((⇆|tab|↑↓|select|enter|submit|toggle|confirm|save|esc|dismiss|cancel)( +|$))+| *)$/;
const ROW = /^ {2}(\d{1,2})\. (?:\[(.)\] )?(?=\S)/;
const OWN_ANSWER = "Type your own answer";

/** Reads a question of the model's, or the review of the answers. `hasCursor` tells that a text field is open. */
export function readQuestion(panel: Cell[][], hasCursor: boolean): Menu | undefined {
  const helpTop = panel.findLastIndex((line) => !HELP.test(textOf(line))) + 1;
  const help = wordsOf(panel.slice(helpTop)).split(" ");
  if (!help.includes("enter") || !help.includes("esc")) return undefined;
  const [tabs, list] = [help.includes("tab"), help.includes("↑↓")];
  const body = panel.slice(0, helpTop);
  const muted = panel.at(-1)!.findLast(isVisible);
  const menu = tabs && !list ? readReview(body) : readList(body, muted, hasCursor || !list);
  if (!menu?.options.length) return menu ?? { options: [] };

  const byKey: KeyOption[] = [
    // Enter only ticks a row of a multi-select question.
    ...(tabs && list ? [{ label: "Next (Right)", keys: ["right" as const] }] : []),
    { label: "Dismiss (Esc)", keys: ["escape"], effect: "deny" },
  ];
  return { ...menu, options: withKeyOptions(menu.options, byKey) };
}

function readReview(body: Cell[][]): Menu | undefined {
  const title = body.findLastIndex((line) => textOf(line).trim() === "Review");
  if (title < 0) return undefined;
  return { question: `Review: ${wordsOf(body.slice(title + 1))}`, options: menuOptions([{ label: "Submit" }], 0) };
}

function readList(body: Cell[][], muted: Cell | undefined, fieldIsOpen: boolean): Menu | undefined {
  const first = body.findLastIndex((line) => ROW.exec(textOf(line))?.[1] === "1");
  if (first < 0) return undefined;
  const asked = body.findLastIndex((line, index) => index < first && line.some(isVisible));
  const question = wordsOf(body.slice(paragraphTop(body, asked), first));
  const rows = body.flatMap((line, index) => {
    const [start, key = "", tick] = ROW.exec(textOf(line)) ?? [];
    if (index < first || !start) return [];
    const label = labelOf(body.slice(index), start.length);
    return [{ index, line, key, label, checked: tick === undefined ? undefined : tick !== " " }];
  });
  const selected = singledOut(
    rows,
    ({ line }) => line[2]!.background !== line[1]!.background,
    // A transparent theme shows it by the number's colour alone.
    ({ line }) => !sameColour(line[2], muted),
  );
  // Under the last row is an earlier answer, which is muted, or the open field, which would take the keys.
  const field = body.slice(rows.at(-1)!.index + 1);
  const isTyping = rows[selected]?.label === OWN_ANSWER &&
    (wordsOf(field) === OWN_ANSWER || field.flat().some((cell) => isVisible(cell) && !sameColour(cell, muted)));
  return { question, options: fieldIsOpen || isTyping ? [] : menuOptions(rows, selected) };
}

// A long label goes on in its own colour. The description under it is muted.
function labelOf([line = [], ...rest]: Cell[][], column: number): string {
  const label = wordsOf([line.slice(column)]);
  if (label.startsWith(OWN_ANSWER)) return OWN_ANSWER;
  const end = rest.findIndex((next) =>
    next.findIndex(isVisible) < 5 || !sameColour(next.find(isVisible), line[column])
  );
  return wordsOf([line.slice(column), ...rest.slice(0, end < 0 ? undefined : end)]).replace(/ ✓$/, "");
}
