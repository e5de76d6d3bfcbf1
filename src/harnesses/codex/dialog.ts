import {
  effectByLabel,
  type Effects,
  type KeyOption,
  menuOptions,
  type NumberedRow,
  numberedRows,
  withKeyOptions,
} from "../menu.ts";
import { type Cell, joinRows, type Menu, type MenuOption, rowsOf, textOf } from "../screen.ts";

/** A type of dialog. The model words its own questions and their options, so the help line has to fit as well. */
interface DialogType {
  help: RegExp;
  /** The row at which its question begins. Without one, the question is the paragraph above the options. */
  title?: RegExp;
  effects?: Effects;
  /** The key that turns the question down, where no row does. */
  denial?: KeyOption;
}

const SKIP: KeyOption = { label: "Skip (^])", keys: ["ctrl+]"], effect: "deny" };

const DIALOG_TYPES: DialogType[] = [
  {
    // A command, an edit, input to a terminal, more permissions or a host.
    help: /^Press \S+ to confirm or \S+ to cancel/,
    title: /^(Would you like to|Do you want to approve) /,
    effects: {
      allow: /^Yes, (proceed|just this once|grant these permissions for this turn)( \(\S+\))?$/,
      widen: /^Yes, (and |grant these permissions for this session)/,
      deny: /^No, (and tell|continue without)/,
    },
  },
  {
    // An MCP tool, or a server's own request.
    help: /^\S+ to submit (\| )?esc to cancel$/,
    title: /^Field \d+\/\d+/,
    effects: { allow: /^Allow$/, widen: /^(Allow (for|and) |Always allow)/, deny: /^(Deny|Cancel)$/ },
  },
  {
    help: /\besc to cancel$/,
    title: /^Field \d+\/\d+/,
    denial: { label: "Cancel (esc)", keys: ["escape"], effect: "deny" },
  },
  {
    help: /\bto submit (answer|all)\b/,
    title: /^Question \d+\/\d+/,
    denial: { label: "Interrupt (esc)", keys: ["escape"], effect: "deny" },
  },
  { help: /^enter submit \^\] skip\b/, denial: SKIP },
  {
    help: /^(enter select|Press enter to confirm)/,
    title: /^Implement this plan\?$/,
    effects: { allow: /^Yes, implement this plan$/, deny: /^No, stay in Plan mode$/ },
  },
  {
    help: /^enter continue/,
    title: /^Folder access$/,
    effects: { widen: /^Trust and continue$/, deny: /^(Back to|Quit)/ },
  },
  {
    help: /^enter confirm/,
    title: /^Hooks need review$/,
    effects: { widen: /^Trust all/, deny: /^Continue without trusting/ },
  },
  {
    help: /^enter select/,
    title: /^Enable full access\?$/,
    effects: { widen: /^Yes, continue anyway$/, deny: /^Cancel$/ },
  },
];

const HELP = /^ {2}(Press \S+ to (confirm|continue)|\S+ to add notes|enter (to )?(select|submit|confirm|continue))\b/;
const MAX_HELP_ROWS = 4;
// The help under a question that takes words for an answer.
const TEXT_ANSWER = /\bmain prompt\b|\bto submit\b/;
// This count changes as the pointer moves.
const UNANSWERED = / \(\d+ (required )?unanswered\)/;
const FOLDED = /^• Queued follow-up inputs$[^]*^ {2}\? (\d+) questions?\b.*(?:\n +(\S+) to answer)?/m;
const UNFOLD = "shift+left" as const;
const FLOATING_HELP = "  enter select · esc back";

/** The dialog that stands in place of the input box. */
export function readDialog(lines: Cell[][]): Menu | undefined {
  const rows = rowsOf(lines);
  const end = rows.findLastIndex((row) => HELP.test(row));
  const below = rows.slice(end, rows.findLastIndex((row) => row !== "") + 1);
  // Under a quoted help line come a gap or a rule, and the box's footer.
  if (end < 0 || below.length > MAX_HELP_ROWS || !below.every((row) => row.startsWith("  "))) return undefined;
  const help = joinRows(below);
  const start = rows.findLastIndex((row, index) => index < end && !isInside(row)) + 1;
  const list = numberedRows(lines.slice(start, end));
  if (list.length === 0) return TEXT_ANSWER.test(help) ? { options: [] } : undefined;

  const above = rows.slice(start, start + list[0]!.row).map((row) => row.replace(/^ {2}/, ""));
  // The highest title is the dialog's own: a lower one is part of a command.
  const titleRow = (title: RegExp): number => above.findIndex((row) => title.test(row));
  const type = DIALOG_TYPES.find((each) => each.help.test(help) && (!each.title || titleRow(each.title) >= 0));
  const question = type?.title ? above.slice(titleRow(type.title)) : lastParagraph(above);
  return { question: joinRows(question).replace(UNANSWERED, ""), options: optionsOf(list, type) };
}

/** The confirmation that floats over the transcript, and leaves the input box to be seen below it. */
export function readFloatingDialog(lines: Cell[][]): Menu | undefined {
  const end = lines.findLastIndex((line) => textOf(line).includes(FLOATING_HELP));
  if (end < 0) return undefined;
  const left = textOf(lines[end]!).indexOf(FLOATING_HELP);
  // The transcript shows at both sides.
  const inside = lines.slice(0, end + 1).map((line) => line.slice(left));
  // An answer or a prompt can quote the words, but not the highlight of the chosen row.
  const pointer = inside.findLast((line) => /^› \d/.test(textOf(line)))?.[0];
  const live = pointer && (pointer.inverse || pointer.background !== inside[end]![0]?.background);
  return live ? readDialog(inside) : undefined;
}

/**
 * The question that waits, folded, above the input box while the turn goes on. It is a menu because the next prompt
 * would discard it. `lines` ends above the box.
 */
export function readFoldedQuestion(lines: Cell[][]): Menu | undefined {
  const rows = rowsOf(lines);
  const notice = rows.findLastIndex((row) => /^\S/.test(row));
  const [, count, key] = FOLDED.exec(rows.slice(notice).join("\n")) ?? [];
  // The question mark is dim, unlike a quoted one.
  if (!count || !lines.slice(notice + 1).some((line) => line[2]?.char === "?" && line[2].dim)) return undefined;
  if (key !== "shift+←") return { options: [] };

  const asked = rows.findLastIndex((row) => row.startsWith("? "));
  const end = rows.findIndex((row, index) => index > asked && /^\S/.test(row));
  const [title = "", ...labels] = rows.slice(asked, end).join("\n").slice(2).split("\n  • ");
  if (count !== "1" || asked < 0 || labels.length === 0) {
    return { options: [{ key: "1", label: "Open the question (shift+←)", keys: [UNFOLD] }] };
  }
  // There is no pointer until the question is unfolded, and then it is read anew.
  const unfolded = menuOptions([...labels, "Other"].map((label) => ({ label: joinRows([label]) })), 0);
  const options = withKeyOptions(unfolded, [SKIP])
    .map(({ selected: _, keys = [], ...option }) => ({ ...option, keys: [UNFOLD, ...keys] }));
  return { question: joinRows([title]), options };
}

function optionsOf(list: NumberedRow[], { effects = {}, denial }: Partial<DialogType> = {}): MenuOption[] {
  const rows = list.map(({ key, label: whole }) => {
    // Two blanks set off a description.
    const label = whole.replace(/ {2}.*/, "");
    return { key, label, effect: effectByLabel(effects, label) };
  });
  const pointed = list.filter(({ pointer }) => pointer === "›");
  const options = menuOptions(rows, pointed.length === 1 ? list.indexOf(pointed[0]!) : -1);
  return denial ? withKeyOptions(options, [denial]) : options;
}

// A dialog is indented, but for its pointer and the arrows that say that its list goes on.
function isInside(row: string): boolean {
  return /^( {2}|› \d+\. |[↑↓]?$)/.test(row);
}

function lastParagraph(rows: string[]): string[] {
  const end = rows.findLastIndex((row) => /[^\s↑]/.test(row)) + 1;
  return rows.slice(rows.slice(0, end).lastIndexOf("") + 1, end);
}
