import { countdownMs, plainCause } from "../failures.ts";
import { effectByLabel, type Effects, menuOptions } from "../menu.ts";
import {
  boxReading,
  type Cell,
  filled,
  joinRows,
  lastRules,
  type Menu,
  type Retry,
  rowsOf,
  type Screen,
  type ScreenReading,
  trimmedText,
} from "../screen.ts";

// A running turn's status is set into the upper rule, and so is the count of lines that have scrolled out of the box.
const RULE = /^(?:─{8,}|─{2,} .*)$/;
const SPINNER = /^─+ [\u2801-\u28ff] /;
const CONTEXT_USED = /(?:\d%|\?)\/[\d.]+[kM]?\b/;
const LIST_HINT = /^ ↑↓ navigate/;
// The search floats over the conversation, and the box keeps its cursor meanwhile.
const SEARCH = /└─+ ↑ .*↓ .*─┘/;
const TRUST: Effects = { widen: /^Trust\b/, deny: /^Do not trust\b/ };

/**
 * Reads a screen of pi. Its input box has no prompt sign, and whatever takes its place stands between the same rules. The
 * box is told by the cursor that pi draws in it, and by the lack of any hint or colour.
 */
export function readScreen({ lines, cursor }: Screen): ScreenReading {
  const rows = rowsOf(lines);
  const [top, bottom] = lastRules(rows, RULE) ?? [];
  if (top === undefined || bottom === undefined) return {};
  const footer = filled(rows.slice(bottom + 1));
  // A shell's prompt under a leftover screen has the terminal's cursor.
  if (cursor && cursor.row > bottom) return {};
  const inside = lines.slice(top + 1, bottom);
  const menu = readList(inside);
  if (menu) return { menu };
  // A long tree pushes the lower rule and the footer off the screen.
  if (rows[top + 1]?.trim() === "Session Tree") return { view: "the session tree" };
  if (!footer.some((row) => CONTEXT_USED.test(row))) return {};

  if (rows.some((row) => SEARCH.test(row))) return { view: "a search" };

  const cells = inside.flat();
  const isPlain = cells.every(({ char, dim, foreground }) => !char.trim() || (!dim && !foreground));
  if (!isPlain || !cells.some(({ inverse }) => inverse)) return { view: "a list" };
  const draft = trimmedText(inside) || (inside.length > 1 || !cells[0]!.inverse ? " " : "");
  return boxReading(draft, SPINNER.test(rows[top]!), retryIn(rows.slice(0, top + 1)));
}

function retryIn(rows: string[]): Retry | undefined {
  const wait = /Retrying \(\d+\/\d+\) in (\w+)/.exec(rows.at(-1)!)?.[1];
  if (!wait) return undefined;
  const error = rows.slice(0, -1).findLastIndex((row) => row.startsWith(" Error: "));
  const text = joinRows(rows.slice(error, rows.indexOf("", error)).map((row) => row.replace(/[│┃]$/, "")));
  return { cause: error < 0 ? "unknown" : plainCause(text.slice("Error: ".length)), waitMs: countdownMs(wait) };
}

// pi asks whether to trust a project, and an extension may ask anything.
function readList(inside: Cell[][]): Menu | undefined {
  const rows = rowsOf(inside);
  const end = rows.findLastIndex((row) => LIST_HINT.test(row)) - 1;
  const start = rows.slice(0, Math.max(end, 0)).lastIndexOf("") + 1;
  const list = rows.slice(start, Math.max(end, 0)).filter((row) => /^ [→ ] \S/.test(row));
  const pointed = list.findIndex((row) => row.startsWith(" → "));
  if (pointed < 0) return undefined;
  const question = joinRows(rows.slice(0, start));
  const effects = question.startsWith("Trust project folder?") ? TRUST : {};
  const options = list.map((row) => ({ label: row.slice(3), effect: effectByLabel(effects, row.slice(3)) }));
  return { question, options: menuOptions(options, pointed) };
}
