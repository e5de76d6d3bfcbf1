import { describeError, hasCode } from "../../platform/errors.ts";
import { MAX_LINE, withinLimit } from "../../platform/limits.ts";
import { checkText } from "./checks.ts";
import { multiplexerFor } from "../connect.ts";
import { asOnlySender, type SenderOptions } from "./only_sender.ts";
import type { PaneRef } from "../pane.ts";
import { type PaneView, readPane } from "./pane_view.ts";
import { untilRedrawn } from "./redraw.ts";
import { type Refusal, refuse } from "./refusal.ts";
import { awaitArrival, type Submission, submit, submittable } from "./submit.ts";

/** How to type a text. */
export interface TypeOptions extends SenderOptions {
  /** Leave the text in the input box. */
  noEnter?: boolean;
  /** Refuse at once a screen that cannot be read: for a sender that tries again by itself. */
  noRedrawWait?: boolean;
  /**
   * Runs under the lock, after the checks have passed and before the first byte, and again if a wait for a redraw comes
   * between. Returning false calls it off.
   */
  beforeTyping?: (paneView: PaneView) => boolean | Promise<boolean>;
}

/** How typing ended. Nothing was typed if it is `refused` or `cancelled`; `typed` is the end of a `noEnter`. */
export type TypeResult = Refusal | { outcome: "cancelled" } | { outcome: "typed" } | Submission;

/** `text` without the control characters that a program would take for keys. Tabs stay, and line ends become LF. */
export function typeable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\t\n]/gu, "");
}

/**
 * Types `text` into a pane once and submits it, unless a check refuses. It throws only before the first byte: for text
 * over the limit, or what a callback threw.
 */
export async function typeText(pane: PaneRef, text: string, options: TypeOptions): Promise<TypeResult> {
  const clean = typeable(withinLimit("the text", text, MAX_LINE));
  return await asOnlySender(pane, options, async (seen): Promise<TypeResult> => {
    const before = await proveReady(seen, options);
    if ("outcome" in before) return before;
    const pasted = { text: clean, before };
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

/** The view that allows the paste, or why there is none. */
async function proveReady(seen: PaneView, options: TypeOptions): Promise<PaneView | TypeResult> {
  const first = options.noRedrawWait ? seen : await untilRedrawn(seen, options);
  if ("outcome" in first) return first;
  const early = checkText(first, options);
  if (early || !options.beforeTyping) return early ?? first;
  if (!await options.beforeTyping(first)) return { outcome: "cancelled" };
  // The callback may have waited for the store, and the proof must be fresh.
  const fresh = await readPane(first.info.ref, options);
  if ("outcome" in fresh) return fresh;
  const refusal = checkText(fresh, options);
  const mayWait = !options.noRedrawWait && first === seen;
  return refusal?.code === "no_input_box" && mayWait ? await proveReady(fresh, options) : refusal ?? fresh;
}

// Agents all ask for marks around a paste. These shells do too, but it matters only for text that they would act on.
function wantsBrackets({ info, reading, atShell, keyboard }: PaneView, text: string): boolean {
  if (atShell) return /(bash|zsh|fish)$/.test(info.command) && /[\n\t]/.test(text);
  return keyboard.harness !== undefined || info.agent !== undefined || reading.draft !== undefined;
}
