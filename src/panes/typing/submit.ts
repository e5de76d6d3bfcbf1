import { HARNESSES, showsAs } from "../../harnesses/harnesses.ts";
import { inputRulesOf, isCommand } from "../../harnesses/input_rules.ts";
import { READING_PASTE, type ScreenReading } from "../../harnesses/screen.ts";
import { hasCode } from "../../platform/errors.ts";
import { sleep } from "../../platform/timers.ts";
import { checkEnter, type Permissions } from "./checks.ts";
import { multiplexerFor } from "../connect.ts";
import { isShell } from "../shell.ts";
import { roundsFor } from "./rounds.ts";
import { type PaneView, type PaneViewOptions, readPane, watchPane } from "./pane_view.ts";
import { readRedrawnPane } from "./redraw.ts";
import type { Refusal } from "./refusal.ts";

/** What became of text that was, or may have been, typed. It must not be typed again in any of these cases. */
export type Submission =
  /** It was seen in the input box, and seen to leave it after Enter. */
  | { outcome: "submitted" }
  /** It was typed and Enter was pressed, in a program whose screen does not tell more, such as a shell. */
  | { outcome: "entered" }
  /** It was typed but is not submitted: Enter was unsafe, or had no effect. */
  | { outcome: "unsubmitted"; reason: string }
  /** Something got in the way of seeing what became of it. */
  | { outcome: "unconfirmed"; reason: string };

/** Text that has just been pasted, and the view of the pane from before. */
export interface Pasted {
  text: string;
  before: PaneView;
}

type Options = PaneViewOptions & Permissions;

const ARRIVAL_MS = 5000;
const LONG_PASTE_MS = 30_000;
// With no input box to watch there is no second Enter, so the first must come well after the paste.
const BLIND_PAUSE_MS = 200;
// So much of its end identifies a text in a box that has scrolled.
const END_CHARS = 40;

/** `text` as it must be pasted for Enter to submit it: with a space after an ending that would take the Enter. */
export function submittable(text: string, { info, reading, keyboard }: PaneView): string {
  // Any other program gets its text byte for byte. A shell with an input box on show is a script that started an agent.
  const known = keyboard.harness || isShell(info.command) ||
    HARNESSES.some((harness) => showsAs(harness, info.command));
  const { takesEnter } = inputRulesOf(keyboard.harness);
  return known && reading.draft !== undefined && takesEnter.test(text) ? `${text} ` : text;
}

/** Waits until the pasted text shows in the input box and has stopped changing. Returns whether it was seen there. */
export async function awaitArrival({ text, before }: Pasted, { env }: PaneViewOptions): Promise<boolean> {
  const earlier = before.reading.draft;
  if (earlier === undefined) await sleep(BLIND_PAUSE_MS);
  if (earlier === undefined || text.trim() === "") return Boolean(earlier);
  let last = earlier;
  const settled = ({ draft = "", menu }: ScreenReading): boolean => {
    const steady = draft === last && draft !== earlier && draft !== "";
    last = draft;
    return steady || menu !== undefined;
  };
  let { reading } = await watchPane(before, { env, ms: ARRIVAL_MS }, settled);
  if (reading.view === READING_PASTE) ({ reading } = await watchPane(before, { env, ms: LONG_PASTE_MS }, settled));
  const { draft } = reading;
  return Boolean(draft) && draft !== earlier;
}

/** Presses Enter for pasted text, and again only while that text is still in the input box. */
export async function submit(pasted: Pasted, options: Options): Promise<Submission> {
  const { text, before } = pasted;
  const { info: { ref }, keyboard: { harness } } = before;
  const arrived = await awaitArrival(pasted, options);
  if (text.startsWith("/")) await sleep(inputRulesOf(harness).commandPauseMs);
  const rounds = roundsFor(text, harness);
  for (const [attempt, { enter, ms }] of rounds.entries()) {
    // A command that has had an Enter may leave anything on the screen.
    const mayHaveRun = attempt > 0 && isCommand(text, harness);
    const expectsBox = !mayHaveRun && before.reading.draft !== undefined;
    const paneView = await (expectsBox ? readRedrawnPane : readPane)(ref, options);
    if (mayHaveRun && hasLeft(paneView)) return { outcome: "submitted" };
    if ("outcome" in paneView) return { outcome: "unconfirmed", reason: paneView.reason };
    if (attempt > 0 && !holds(paneView.reading.draft, pasted)) {
      return await judgeAfterEnter(paneView.reading, pasted, options);
    }
    const objection = checkEnter(paneView, stillAllowed(before, options))?.reason ??
      foreignText(paneView.reading, pasted);
    if (objection) return { outcome: "unsubmitted", reason: `Enter was held back, since ${objection}` };
    const hasBox = before.reading.draft !== undefined && (arrived || text.trim() !== "");
    const shown = holds(paneView.reading.draft, pasted) || (arrived && Boolean(paneView.reading.draft));
    const missing = { outcome: "unconfirmed", reason: "the text did not show in the input box" } as const;
    if (hasBox && !shown && !options.force) return missing;
    if (enter) await multiplexerFor(ref, options.env).press(ref.id, ["enter"]);
    if (!hasBox) return await awaitReaction(before, options);
    if (!shown) return missing;
    try {
      const left = ({ draft, menu, view }: ScreenReading): boolean => draft === "" || Boolean(menu ?? view);
      const { reading } = await watchPane(before, { ...options, ms }, left);
      if (!holds(reading.draft, pasted)) return await judgeAfterEnter(reading, pasted, options);
    } catch (error) {
      if (hasCode(error, "gone") && isCommand(text, harness)) return { outcome: "submitted" };
      throw error;
    }
  }
  const enters = rounds.filter(({ enter }) => enter).length;
  return { outcome: "unsubmitted", reason: `it is still in the input box after ${enters} Enters` };
}

function hasLeft(paneView: PaneView | Refusal): boolean {
  return "outcome" in paneView
    ? paneView.code === "gone"
    : paneView.atShell || paneView.info.dead || paneView.state === "ended";
}

// Force covers what the sender could know of, not a menu that opened or an agent that exited after the paste.
function stillAllowed(before: PaneView, { force, anyProgram }: Options): Permissions {
  return {
    force: force && checkEnter(before, { anyProgram }) !== undefined,
    anyProgram: anyProgram && before.reading.draft === undefined,
  };
}

/** Finds a person's keys beside the text, whether the box shows all of it, only its end, or a note in its place. */
function foreignText({ draft = "" }: ScreenReading, { text, before }: Pasted): string | undefined {
  const [shown, typed] = [withoutBlanks(draft), withoutBlanks(text)];
  if (before.reading.draft !== "" || typed.endsWith(shown)) return undefined;
  const [head = "", ...afterNotes] = aroundPasteNotes(shown, before);
  const end = typed.slice(-END_CHARS);
  const mixed = afterNotes.length > 0
    ? !typed.startsWith(head) || !typed.endsWith(afterNotes.at(-1)!)
    : shown.includes(typed) || (shown.includes(end) && !shown.endsWith(end));
  return mixed ? "somebody else has typed into the input box too" : undefined;
}

/** A program with no input box to watch has taken the text if its screen shows anything of it. */
async function awaitReaction(before: PaneView, { env, force, anyProgram }: Options): Promise<Submission> {
  if (force || anyProgram || before.reading.draft !== undefined) return { outcome: "entered" };
  const { text } = await watchPane(before, { env, ms: ARRIVAL_MS }, (_, text) => text !== before.text);
  return text === before.text
    ? { outcome: "unconfirmed", reason: "its screen did not change" }
    : { outcome: "entered" };
}

async function judgeAfterEnter(after: ScreenReading, { text, before }: Pasted, options: Options): Promise<Submission> {
  const { draft, menu, busy } = after;
  // A command may leave anything on the screen but a command, which is what Enter has completed it to.
  const ran = isCommand(text, before.keyboard.harness) && !draft?.startsWith("/");
  if (draft === "" || ran) return { outcome: "submitted" };
  // Only a running turn opens a menu, and if none ran before, this text started it.
  const wasResting = !before.reading.busy && before.state !== "working";
  if (wasResting && (menu || busy || (await options.readAgent?.())?.state === "working")) {
    return { outcome: "submitted" };
  }
  if (menu) return { outcome: "unconfirmed", reason: "a menu opened and hides the input box" };
  return { outcome: "unconfirmed", reason: draft ? "the input box now holds other text" : "the input box has gone" };
}

// A box wraps and scrolls what it holds, and shows a long paste as a note.
function holds(draft: string | undefined, { text, before }: Pasted): boolean {
  const [shown, typed] = [withoutBlanks(draft ?? ""), withoutBlanks(text)];
  const endsInNote = aroundPasteNotes(shown, before).at(-1) === "";
  return shown !== "" && (typed.endsWith(shown) || shown.endsWith(typed.slice(-END_CHARS)) || endsInNote);
}

function aroundPasteNotes(shown: string, { keyboard }: PaneView): string[] {
  return shown.split(inputRulesOf(keyboard.harness).pasteNote);
}

function withoutBlanks(text: string): string {
  return text.replace(/\s/g, "");
}
