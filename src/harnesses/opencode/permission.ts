import { menuOptions } from "../menu.ts";
import { type Cell, type Effect, type Menu, textOf } from "../screen.ts";
import { isVisible, singledOut, wordsOf } from "./panel.ts";

const BUTTONS = /^ {3}(Allow once {3}Allow always {3}Reject|Confirm {3}Cancel)(\s{2}|\s*$)/;
const HELP = /^ {2}(\S+ (fullscreen|minimize)|⇆)/;
const TITLE = /^ {2}△ (Permission required|Always allow|Reject permission)\s*$/;
const REASON = "Tell OpenCode what to do differently";
const MAX_QUESTION = 500;

// "Confirm" follows "Allow always". "Cancel" only leads back to the request.
const EFFECTS: Record<string, Effect> = {
  "Allow once": "allow",
  "Allow always": "widen",
  "Confirm": "widen",
  "Reject": "deny",
};

/** Reads a request for permission, or the confirmation of "Allow always". */
export function readPermission(panel: Cell[][]): Menu | undefined {
  const rows = panel.map(textOf);
  const row = rows.findLastIndex((text) => BUTTONS.test(text));
  const title = rows.findLastIndex((text, index) => index < row && TITLE.test(text));
  const under = panel.slice(row + 1).filter((line) => line.some(isVisible));
  // In a narrow pane the help has a line of its own.
  if (title < 0 || under.length > 2 || (under[0] && !HELP.test(textOf(under[0])))) return undefined;

  const line = panel[row]!;
  const labels = BUTTONS.exec(rows[row]!)![1]!.split("   ");
  const colours = labels.map((label) => line[rows[row]!.indexOf(label)]!.background);
  const selected = singledOut(
    colours,
    (colour) => colour !== line[1]!.background,
    // Where a theme gives the other buttons a colour too, the selected one has that of the title's sign.
    (colour) => colour !== "" && colour.slice(1) === panel[title]![2]!.foreground.slice(1),
  );
  const subject = wordsOf(panel.slice(title + 1, row));
  return {
    question: `${TITLE.exec(rows[title]!)![1]}: ${subject}`.slice(0, MAX_QUESTION),
    options: menuOptions(labels.map((label) => ({ label, effect: EFFECTS[label] })), selected, ["left", "right"]),
  };
}

/** Reads the field for a reason, which follows "Reject" for a subagent's request, and for any in `--mini`. */
export function readRejection(panel: Cell[][]): Menu | undefined {
  const title = panel.findLastIndex((line) => TITLE.exec(textOf(line))?.[1] === "Reject permission");
  const [, field] = /^(.*) enter confirm esc cancel$/.exec(wordsOf(panel.slice(title + 1))) ?? [];
  if (title < 0 || !field?.startsWith(REASON)) return undefined;
  // Enter would send off a reason that a person is still writing.
  const isEmpty = field.replaceAll(REASON, "").trim() === "";
  return {
    question: "Reject permission",
    confirmsDenial: true,
    options: isEmpty ? menuOptions([{ label: "Reject with no reason", effect: "deny" }], 0) : [],
  };
}
