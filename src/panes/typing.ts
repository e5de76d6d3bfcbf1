import type { ScreenReading } from "../harnesses/screen.ts";
import { describeError, hasCode } from "../platform/errors.ts";
import { MAX_LINE, withinLimit } from "../platform/limits.ts";
import { sleep } from "../platform/timers.ts";
import { guardKeys, guardText, type Permissions, type Refusal, refuse, type Sight } from "./guards.ts";
import type { Key } from "./multiplexer.ts";
import { multiplexerFor } from "./multiplexers.ts";
import type { PaneRef } from "./pane.ts";
import { withPaneLock } from "./pane_lock.ts";
import { look, readPane, type SightOptions } from "./sight.ts";
import { awaitArrival, type Submission, submit, submittable } from "./submit.ts";
import { survey } from "./survey.ts";

/** What every sender passes. */
export interface SenderOptions extends SightOptions, Permissions {
  /** Where the panes' lock files are; made if missing. All senders of one bus must pass the same one. */
  lockDirectory: string;
  /** How long to wait behind other senders before refusing with `busy`; a minute unless given. */
  lockWaitMs?: number;
}

/** How to type a text. */
export interface TypeOptions extends SenderOptions {
  /** Leave the text in the input box. */
  noEnter?: boolean;
  /** Runs under the lock, after the guards have passed and before the first byte. Returning false calls it off. */
  beforeTyping?: (sight: Sight) => boolean | Promise<boolean>;
}

/** How typing ended. Nothing was typed if it is `refused` or `cancelled`; `typed` is the end of a `noEnter`. */
export type TypeResult = Refusal | { outcome: "cancelled" } | { outcome: "typed" } | Submission;

/** How a key press ended. It is `cancelled` if the caller chose no keys. */
export type PressResult = Refusal | { outcome: "cancelled" } | { outcome: "pressed"; keys: Key[] };

const LOCK_WAIT_MS = 60_000;
const MENU_SETTLES_MS = 400;
const REDRAW_MS = 1000;

/** `text` without the control characters that a program would take for keys. Tabs stay, and line ends become LF. */
export function typeable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\t\n]/gu, "");
}

/**
 * Types `text` into a pane once and submits it, unless a guard refuses. It throws only before the first byte: for text
 * over the limit, or what a callback threw.
 */
export async function typeText(pane: PaneRef, text: string, options: TypeOptions): Promise<TypeResult> {
  const clean = typeable(withinLimit("the text", text, MAX_LINE));
  return await asOnlySender(pane, options, async (before): Promise<TypeResult> => {
    const refusal = guardText(before, options);
    if (refusal) return refusal;
    if (options.beforeTyping && !await options.beforeTyping(before)) return { outcome: "cancelled" };
    const pasted = { pane: before.info.ref, text: clean, before };
    let written = false;
    try {
      await multiplexerFor(pane, options.env).paste(
        before.info.ref.id,
        options.noEnter ? clean : submittable(clean, before),
        {
          bracketed: wantsBrackets(before, clean),
        },
      );
      written = true;
      if (!options.noEnter) return await submit(pasted, options);
      // The next sender must find this text on the screen, to take it for a draft.
      await awaitArrival(pasted, options);
      return { outcome: "typed" };
    } catch (error) {
      if (!written && hasCode(error, "gone")) return refuse("gone", error.message);
      return { outcome: "unconfirmed", reason: describeError(error) };
    }
  });
}

/**
 * Answers a dialog. `choose` runs under the pane's lock with what the screen shows, and returns the keys to press; it
 * may return none, or throw. A blocked agent and a menu are no reason to refuse here, but a shell is.
 */
export function pressKeys(
  pane: PaneRef,
  choose: (reading: ScreenReading, sight: Sight) => Key[] | Promise<Key[]>,
  options: SenderOptions,
): Promise<PressResult> {
  return asOnlySender(pane, options, async (first): Promise<PressResult> => {
    // Claude Code drops a key that is pressed the moment its menu appears.
    const before = first.reading.menu ? await sleep(MENU_SETTLES_MS).then(() => look(pane, options)) : first;
    if ("outcome" in before) return before;
    const refusal = guardKeys(before, options);
    if (refusal) return refusal;
    const keys = await choose(before.reading, before);
    if (keys.length === 0) return { outcome: "cancelled" };
    await multiplexerFor(pane, options.env).press(before.info.ref.id, keys);
    await awaitRedraw(before, options);
    return { outcome: "pressed", keys };
  });
}

// Agents all ask for marks around a paste. These shells do too, but it matters only for text that they would act on.
function wantsBrackets({ info, reading, atShell }: Sight, text: string): boolean {
  if (atShell) return /(bash|zsh|fish)$/.test(info.command) && /[\n\t]/.test(text);
  return info.agent !== undefined || reading.draft !== undefined;
}

// Keeps the next sender from answering a menu that is answered already but still on the screen.
async function awaitRedraw(before: Sight, options: SightOptions): Promise<void> {
  const deadline = performance.now() + REDRAW_MS;
  while (performance.now() < deadline) {
    const now = await readPane(before.info.ref, options).catch(() => undefined);
    if (now?.text !== before.text) return;
    await sleep(25);
  }
}

async function asOnlySender<T extends { outcome: string }>(
  pane: PaneRef,
  options: SenderOptions,
  work: (sight: Sight) => Promise<T>,
): Promise<T | Refusal> {
  const lock = { directory: options.lockDirectory, waitMs: options.lockWaitMs ?? LOCK_WAIT_MS };
  const locked = await lockedAs(pane, options);
  if ("outcome" in locked) return locked;
  const result = await withPaneLock(locked, lock, async () => {
    const sight = await look(pane, options);
    const done = "outcome" in sight ? sight : await work(sight);
    const gap = multiplexerFor(pane, options.env).senderGapMs;
    if (gap && done.outcome !== "refused" && done.outcome !== "cancelled") await sleep(gap);
    return done;
  });
  return result ?? refuse("busy", `another sender is still typing into pane ${pane.id}`);
}

// A herdr pane that has moved answers to two ids, so its senders meet at its terminal's.
async function lockedAs(pane: PaneRef, { env }: SightOptions): Promise<PaneRef | Refusal> {
  if (pane.mux !== "herdr") return pane;
  if (pane.instance) return { ...pane, id: pane.instance };
  const found = (await survey([pane], env)).pane(pane);
  if (found.status === "present") return { ...pane, id: found.info.ref.instance };
  return refuse(found.status === "gone" ? "gone" : "unreachable", found.reason);
}
