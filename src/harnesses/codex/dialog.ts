import { menuOptions, type NumberedRow, numberedRows } from "../menu.ts";
import { type Cell, type Effect, filled, type Menu, type MenuOption, textOf } from "../screen.ts";

/** A kind of dialog. The model words its own questions and their options, so the help line has to fit as well. */
interface Kind {
  help: RegExp;
  /** The row at which its question begins. */
  title: RegExp;
  /** By label. */
  effects?: Partial<Record<Effect, RegExp>>;
  /** What Escape does, where no row turns the question down. */
  escape?: string;
}

const KINDS: Kind[] = [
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
  { help: /\besc to cancel$/, title: /^Field \d+\/\d+/, escape: "Cancel (esc)" },
  { help: /\bto submit (answer|all)\b/, title: /^Question \d+\/\d+/, escape: "Interrupt (esc)" },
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
const FLOATING_HELP = "  enter select · esc back";

/** The dialog that stands in place of the input box. */
export function readDialog(lines: Cell[][]): Menu | undefined {
  const rows = lines.map((line) => textOf(line).trimEnd());
  const end = rows.findLastIndex((row) => HELP.test(row));
  const below = filled(rows.slice(end));
  if (end < 0 || below.length > MAX_HELP_ROWS || !below.every(isInside)) return undefined;
  const help = oneLine(below);
  const start = rows.findLastIndex((row, index) => index < end && !isInside(row)) + 1;
  const list = numberedRows(lines.slice(start, end));
  if (list.length === 0) return TEXT_ANSWER.test(help) ? { options: [] } : undefined;

  const above = rows.slice(start, start + list[0]!.row).map((row) => row.replace(/^ {2}/, ""));
  const kind = KINDS.find((each) => each.help.test(help) && above.some((row) => each.title.test(row)));
  // The highest title is the dialog's own: a lower one is part of a command.
  const question = kind ? above.slice(above.findIndex((row) => kind.title.test(row))) : lastParagraph(above);
  return { question: oneLine(question), options: optionsOf(list, kind) };
}

/** The confirmation that floats over the transcript, and leaves the input box to be seen below it. */
export function readFloatingDialog(lines: Cell[][]): Menu | undefined {
  const end = lines.findLastIndex((line) => textOf(line).includes(FLOATING_HELP));
  if (end < 0) return undefined;
  const left = textOf(lines[end]!).indexOf(FLOATING_HELP);
  // The transcript shows at both sides.
  const inside = lines.slice(0, end + 1).map((line) => line.slice(left));
  // An answer can quote the words, but not the reverse video of the chosen row.
  const live = inside.some(([first]) => first?.char === "›" && first.inverse);
  return live ? readDialog(inside) : undefined;
}

function optionsOf(list: NumberedRow[], { effects = {}, escape }: Partial<Kind> = {}): MenuOption[] {
  const rows = list.map(({ key, label: whole }) => {
    // Two blanks set off a description.
    const label = whole.replace(/ {2}.*/, "");
    return { key, label, effect: (["allow", "widen", "deny"] as const).find((each) => effects[each]?.test(label)) };
  });
  const pointed = list.filter(({ pointer }) => pointer === "›");
  const options = menuOptions(rows, pointed.length === 1 ? list.indexOf(pointed[0]!) : -1);
  if (!escape) return options;
  return [...options, { key: String(Number(list.at(-1)!.key) + 1), label: escape, keys: ["escape"], effect: "deny" }];
}

// A dialog is indented, but for its pointer and the arrows that say that its list goes on.
function isInside(row: string): boolean {
  return /^( {2}|› \d+\. |[↑↓]?$)/.test(row);
}

function lastParagraph(rows: string[]): string[] {
  const end = rows.findLastIndex((row) => /[^\s↑]/.test(row)) + 1;
  return rows.slice(rows.slice(0, end).lastIndexOf("") + 1, end);
}

function oneLine(rows: string[]): string {
  return rows.join(" ").replace(/\s+/g, " ").trim();
}
