import type { Effect, MenuOption } from "../../harnesses/screen.ts";
import { BusError } from "../../platform/errors.ts";
import { oneLine } from "../../platform/text.ts";
import { describeScreen } from "./checks.ts";
import type { PaneView } from "./pane_view.ts";

const APPROVAL = /^(yes|allow|approve|accept|proceed|confirm|continue|trust|ok|run)\b/i;
const STANDING = /\b(always|all|ask again|auto|session|trust)\b/i;
const REFUSAL = /^(no|reject|deny|decline|cancel|don't)\b/i;

/** The answer that is asked for: an option by its number, the narrowest yes, or a no. */
export type Answer = { option: string } | "allow" | "deny";

/** An option of the menu, or where none can be read, the digit to press. */
export type Choice = MenuOption | string;

/** What gives `answer` on the screen of `paneView`. Throws if nothing does, or if that cannot be told. */
export function choose(paneView: PaneView, answer: Answer, { blind }: { blind: boolean }): Choice {
  const { reading: { menu }, keyboard: { harness } } = paneView;
  if (!menu?.options.length) return blindDigit(paneView, answer, blind);
  const offer = oneLine(menu.options.map(({ key, label }) => `${key}. ${label}`).join(", "));
  if (typeof answer === "object") {
    const named = menu.options.find(({ key }) => key === answer.option);
    if (named) return named;
    throw new BusError("no_option", `pressed nothing: the menu has no option ${answer.option}`, {
      hint: `it offers ${offer}`,
    });
  }
  const chosen = menu.options.find((option) =>
    (option.effect ?? (harness ? undefined : guessEffect(option))) === answer
  );
  if (chosen) return chosen;
  const hint = "name your choice with --option";
  if (answer === "deny") {
    throw new BusError("no_option", `pressed nothing: no option is a denial; the menu offers ${offer}`, { hint });
  }
  const cause = menu.options.some(({ effect }) => effect === "widen")
    ? "each yes would widen its standing permissions"
    : "option 1 is not an approval of one request";
  throw new BusError("not_approval", `pressed nothing: ${cause}; the menu offers ${offer}`, { hint });
}

function blindDigit(paneView: PaneView, answer: Answer, blind: boolean): string {
  if (blind && answer !== "deny") return answer === "allow" ? "1" : answer.option;
  const seen = paneView.reading.draft === undefined ? describeScreen(paneView) : "an input box and no menu";
  throw new BusError("no_menu", `pressed nothing: the pane shows ${seen}`, {
    hint: `look with \`muxbus peek\`, ${answer === "deny" ? "and name a digit with --option" : "or use --force"}`,
  });
}

/** An unknown program has only its words to go by, and a bare `approve` never takes any option of it but the first. */
function guessEffect({ key, label }: MenuOption): Effect | undefined {
  if (REFUSAL.test(label)) return "deny";
  return key === "1" && APPROVAL.test(label) && !STANDING.test(label) ? "allow" : undefined;
}
