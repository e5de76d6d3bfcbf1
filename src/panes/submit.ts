import { HARNESSES, showsAs } from "../harnesses/harnesses.ts";
import type { ScreenReading } from "../harnesses/screen.ts";
import { sleep } from "../platform/timers.ts";
import { guardEnter, type Permissions, type Sight } from "./guards.ts";
import { multiplexerFor } from "./multiplexers.ts";
import type { PaneRef } from "./pane.ts";
import { isShell } from "./shell.ts";
import { look, readPane, type SightOptions } from "./sight.ts";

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

/** Text that has just been pasted, and how the pane looked before. */
export interface Pasted {
  pane: PaneRef;
  text: string;
  before: Sight;
}

type Options = SightOptions & Permissions;

const POLL_MS = 40;
const ARRIVAL_MS = 5000;
// With no input box to watch there is no second Enter, so the first must come well after the paste.
const BLIND_PAUSE_MS = 200;
// How long each Enter gets. A slow program still has the last one queued, and the next could answer a menu.
const ENTER_WAITS_MS = [750, 1500, 3000];

/**
 * `text` as it must be pasted for Enter to submit it. In an agent's input box a final word such as `@name` opens a list
 * of completions, which would take the Enter, and a final backslash makes it a line break. A space after them ends both.
 */
export function submittable(text: string, { info, reading }: Sight): string {
  // Any other program gets its text byte for byte. A shell with an input box on show is some agent's wrapper.
  const known = isShell(info.command) || HARNESSES.some((harness) => showsAs(harness, info.command));
  return known && reading.draft !== undefined && /(^[@$]|\s[@$#:/])\S*$|\\$/.test(text) ? `${text} ` : text;
}

/** Waits until the pasted text shows in the input box and has stopped changing. Returns whether it was seen there. */
export async function awaitArrival({ pane, text, before }: Pasted, options: SightOptions): Promise<boolean> {
  const earlier = before.reading.draft;
  if (earlier === undefined) await sleep(BLIND_PAUSE_MS);
  if (earlier === undefined || text.trim() === "") return Boolean(earlier);
  let last = earlier;
  const settled = ({ draft = "", menu }: ScreenReading): boolean => {
    const steady = draft === last && draft !== earlier && draft !== "";
    last = draft;
    return steady || menu !== undefined;
  };
  const { draft } = await watch(pane, options, ARRIVAL_MS, settled);
  return Boolean(draft) && draft !== earlier;
}

/** Presses Enter for pasted text, and again only while that text is still in the input box. */
export async function submit(pasted: Pasted, options: Options): Promise<Submission> {
  const { pane, text, before } = pasted;
  const arrived = await awaitArrival(pasted, options);
  for (const [attempt, waitMs] of ENTER_WAITS_MS.entries()) {
    const sight = await look(pane, options);
    if ("outcome" in sight) return { outcome: "unconfirmed", reason: sight.reason };
    if (attempt > 0 && !holds(sight.reading.draft, text)) return judge(sight.reading, before);
    const refusal = guardEnter(sight, stillAllowed(before, options));
    if (refusal) return { outcome: "unsubmitted", reason: `Enter was held back, since ${refusal.reason}` };
    await multiplexerFor(pane, options.env).press(pane.id, ["enter"]);
    if (before.reading.draft === undefined) return { outcome: "entered" };
    if (!arrived && !holds(sight.reading.draft, text)) {
      if (text.trim() === "") return { outcome: "entered" };
      return { outcome: "unconfirmed", reason: "the text did not show in the input box" };
    }
    const after = await watch(pane, options, waitMs, ({ draft, menu }) => draft === "" || menu !== undefined);
    if (!holds(after.draft, text)) return judge(after, before);
  }
  return { outcome: "unsubmitted", reason: `it is still in the input box after ${ENTER_WAITS_MS.length} Enters` };
}

// Force covers what the sender could know of, not a menu that opened or an agent that exited after the paste.
function stillAllowed(before: Sight, options: Options): Permissions {
  const { force, allowShell } = options;
  return {
    force: force && guardEnter(before, { allowShell }) !== undefined,
    allowShell: allowShell && before.reading.draft === undefined,
  };
}

function judge({ draft, menu, busy }: ScreenReading, before: Sight): Submission {
  // Only a running turn opens a menu, and if none ran before, this text started it.
  const wasResting = !before.reading.busy && before.state !== "working";
  if (draft === "" || (wasResting && (menu || busy))) return { outcome: "submitted" };
  if (menu) return { outcome: "unconfirmed", reason: "a menu opened and hides the input box" };
  return { outcome: "unconfirmed", reason: draft ? "the input box now holds other text" : "the input box has gone" };
}

// A box wraps and scrolls what it holds, and shows a long paste as a note like "[Pasted text #1 +40 lines]".
function holds(draft: string | undefined, text: string): boolean {
  const shown = (draft ?? "").replace(/\s/g, "");
  const typed = text.replace(/\s/g, "");
  return shown !== "" &&
    (typed.endsWith(shown) || shown.endsWith(typed.slice(-40)) || /\[Pasted[^\]]*\]$/i.test(shown));
}

async function watch(
  pane: PaneRef,
  options: SightOptions,
  ms: number,
  enough: (reading: ScreenReading) => boolean,
): Promise<ScreenReading> {
  const deadline = performance.now() + ms;
  while (true) {
    const { reading } = await readPane(pane, options);
    if (enough(reading) || performance.now() >= deadline) return reading;
    await sleep(POLL_MS);
  }
}
