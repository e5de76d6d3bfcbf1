import { type Key, parseKey } from "../../harnesses/keys.ts";
import { isSameDialog } from "../../harnesses/menu.ts";
import { type Menu, type MenuOption, type ScreenReading, textOf } from "../../harnesses/screen.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { sleep } from "../../platform/timers.ts";
import { type Answer, choose } from "./approval.ts";
import { checkKeys } from "./checks.ts";
import { multiplexerFor } from "../connect.ts";
import { asOnlySender, type SenderOptions } from "./only_sender.ts";
import type { PaneRef } from "../pane.ts";
import { parseScreen } from "../parse_screen.ts";
import { type PaneView, readPane, watchPane } from "./pane_view.ts";
import { readRedrawnPane } from "./redraw.ts";
import type { Refusal } from "./refusal.ts";

// A program may drop a key that is pressed the moment its menu appears.
const MENU_SETTLES_MS = 400;
// No key is pressed twice: a slow program would take both, and the second would go to another row or dialog.
const REACTION_MS = 8000;
const BLIND_REACTION_MS = 1000;
const MAX_MOVES = 30;

/** How to answer a menu. */
export interface AnswerOptions extends SenderOptions {
  /** The dialog that a person has read. No other is answered, and no key is pressed once it has closed. */
  seen?: Menu;
  /** Runs under the pane's lock, before the first key. */
  beforeKeys?: () => Promise<void>;
  /** Whether the agent has reported that it went on, as it may have to a dialog that looks the same. */
  wentOn?: () => Promise<boolean>;
}

/** A menu took the answer, or a digit was `pressed` where none could be read. */
export interface Answered {
  outcome: "answered" | "pressed";
  /** A menu is on the screen again: the next question, or the same list with one tick changed. */
  asksAgain: boolean;
  /** The option turned a request down. */
  denied?: true;
}

/** Chooses an option of the menu in a pane. Throws if there is no such option, or it was not seen to be taken. */
export async function answerMenu(pane: PaneRef, answer: Answer, options: AnswerOptions): Promise<Answered | Refusal> {
  // The answer is for the dialog that is open now, and not for one that follows while another sender has the pane.
  const atCall = await readPane(pane, options);
  if ("outcome" in atCall) return atCall;
  return await asOnlySender(pane, options, async (first): Promise<Answered | Refusal> => {
    await options.beforeKeys?.();
    const meant = options.seen ?? atCall.reading.menu ?? first.reading.menu;
    if (first.reading.menu) await sleep(MENU_SETTLES_MS);
    const paneView = await (meant ? readRedrawnPane : readPane)(pane, options);
    if ("outcome" in paneView) return paneView;
    const refusal = checkKeys(paneView, options);
    if (refusal) return refusal;
    const { reading: { menu, draft, view }, keyboard: { harness } } = paneView;
    if (options.seen && !menu) throw notChosen("the dialog closed");
    if (meant && menu && !isSameDialog(meant, menu)) throw notChosen("the dialog changed");
    const blind = options.force || (draft === undefined && !view && (options.anyProgram || !harness));
    const choice = choose(paneView, answer, { blind: Boolean(blind) });
    if (typeof choice === "string") {
      await press(paneView, parseKey(choice), options);
      // Keeps the next sender from answering what is answered already but still on the screen.
      await watchPane(paneView, { ...options, ms: BLIND_REACTION_MS }, (_, text) => text !== paneView.text).catch(
        () => {},
      );
      return { outcome: "pressed", asksAgain: false };
    }
    const byDigit = showsNumber(paneView, choice) && (!harness || (!choice.keys && options.force));
    const [ready, key] = byDigit ? [paneView, parseKey(choice.key)] : await pointAt(paneView, choice, options);
    await press(ready, key, options);
    const answered = await awaitAnswer(ready, choice, options);
    if (choice.effect !== "deny") return answered;
    return { ...answered.asksAgain && await confirmDenial(pane, options) || answered, denied: true };
  });
}

/** An agent may follow a denial with a dialog that asks for a reason, and stays blocked until that is answered too. */
async function confirmDenial(pane: PaneRef, options: AnswerOptions): Promise<Answered | undefined> {
  const paneView = await readPane(pane, options);
  if ("outcome" in paneView || !paneView.reading.menu?.confirmsDenial) return undefined;
  const denial = paneView.reading.menu.options.find(({ effect }) => effect === "deny");
  if (!denial) return undefined;
  await press(...await pointAt(paneView, denial, options), options);
  return await awaitAnswer(paneView, denial, options);
}

/** Moves the pointer one row at a time. Returns the view that shows it on the option, and the key that chooses it. */
async function pointAt(start: PaneView, { label, key }: MenuOption, options: AnswerOptions): Promise<[PaneView, Key]> {
  const { question } = start.reading.menu!;
  for (let paneView: PaneView | Refusal = start, moves = 0; moves <= MAX_MOVES; moves++) {
    if ("outcome" in paneView) throw notChosen(paneView.reason);
    const refusal = checkKeys(paneView, options);
    if (refusal) throw notChosen(refusal.reason);
    const { menu } = paneView.reading;
    const alike = menu && menu.question === question ? menu.options.filter((each) => each.label === label) : [];
    const option = alike.find((each) => each.key === key) ?? alike[0];
    if (!option) throw notChosen("the dialog changed");
    const [next, ...rest] = option.keys ?? [];
    if (!next || (next === "enter" && !option.selected)) throw notChosen("the menu's pointer cannot be seen");
    if (rest.length === 0) return [paneView, next];
    await press(paneView, next, options);
    const moved = ({ menu: now }: ScreenReading): boolean => ![undefined, pointerOf(menu)].includes(pointerOf(now));
    const { reading } = await watchPane(paneView, { ...options, ms: REACTION_MS }, moved);
    if (!moved(reading)) throw notChosen(reading.menu ? "the pointer did not move" : "the dialog closed");
    paneView = await readRedrawnPane(start.info.ref, options);
  }
  throw notChosen("the pointer does not reach that option");
}

async function awaitAnswer(paneView: PaneView, { key }: MenuOption, options: AnswerOptions): Promise<Answered> {
  const asked = paneView.reading.menu!;
  let [changes, wentOn] = [0, false];
  // A screen in the middle of a redraw shows no menu either, so it takes two readings in a row.
  const taken = async ({ menu }: ScreenReading): Promise<boolean> => {
    changes = menu && isSameDialog(asked, menu) ? 0 : changes + 1;
    return changes > 1 || (wentOn = await options.wentOn?.() ?? false);
  };
  try {
    const { reading } = await watchPane(paneView, { ...options, ms: REACTION_MS }, taken);
    if (changes > 0 || wentOn) return { outcome: "answered", asksAgain: changes > 0 && reading.menu !== undefined };
  } catch (error) {
    // An answer such as "No, exit" ends the program, and the pane with it.
    if (!hasCode(error, "gone")) throw error;
    return { outcome: "answered", asksAgain: false };
  }
  throw new BusError("unconfirmed", `option ${key} was pressed, but the dialog was not seen to take it`, {
    hint: "look with `muxbus peek` before you answer again",
  });
}

function press({ info }: PaneView, key: Key, { env }: AnswerOptions): Promise<void> {
  return multiplexerFor(info.ref, env).press(info.ref.id, [key]);
}

function showsNumber({ text }: PaneView, { key, label }: MenuOption): boolean {
  const start = `${key}. ${label.split(" ")[0]}`;
  return parseScreen({ text }).lines.some((line) => textOf(line).replace(/\s+/g, " ").includes(start));
}

function pointerOf(menu: Menu | undefined): string | undefined {
  const option = menu?.options.find(({ selected }) => selected);
  return option && `${option.key} ${option.label}`;
}

/** The error for an answer that was given up before its last key. */
export function notChosen(reason: string): BusError {
  return new BusError("not_chosen", `chose nothing: ${reason}`, { hint: "look with `muxbus peek`, then try again" });
}
