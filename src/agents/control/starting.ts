import { findHarness, showsAs } from "../../harnesses/harnesses.ts";
import { type PaneView, type PaneViewOptions, readPane } from "../../panes/typing/pane_view.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { SECOND } from "../../platform/duration.ts";
import { sleep } from "../../platform/timers.ts";

const START_TAKES_MS = 30 * SECOND;
// Many agents that start together share the processor, and are slow to draw their first screen.
const FIRST_SCREEN_TAKES_MS = 120 * SECOND;
const POLL_MS = 200;

/** What tells whether an agent is starting. */
export interface StartFacts {
  agent: string | null;
  /** Milliseconds since its last report. */
  silentMs: number;
  /** That kind of program was seen among its pane's processes, whatever command the pane shows. */
  seen?: boolean;
  /** It had yet to report when the wait began. opencode reports some seconds before it draws its input box. */
  wasUnknown?: boolean;
}

/** Whether a known coding agent has only just been started, and would throw away what is typed. */
export function isStarting(
  { agent, silentMs, seen, wasUnknown }: StartFacts,
  { info, reading, state, atShell, keyboard }: PaneView,
): boolean {
  const harness = findHarness(agent ?? "");
  if (!harness || atShell || reading.menu || reading.view) return false;
  const isUndrawn = (state === "unknown" || wasUnknown === true) && reading.draft === undefined;
  if (silentMs > (isUndrawn ? FIRST_SCREEN_TAKES_MS : START_TAKES_MS)) return false;
  if (keyboard.found && keyboard.obstacle) return false;
  // A script that only reports that kind will never draw the input box.
  if (!seen && !showsAs(harness, info.command)) return false;
  if (state === "unknown") return isUndrawn || harness.readyWhen === "reported";
  return state === "idle" && reading.draft === undefined;
}

/** Waits until the agent in a pane is no longer starting. */
export async function untilReady(pane: PaneRef, facts: () => StartFacts, options: PaneViewOptions): Promise<void> {
  while (findHarness(facts().agent ?? "") && facts().silentMs <= FIRST_SCREEN_TAKES_MS) {
    const paneView = await readPane(pane, options);
    if ("outcome" in paneView || !isStarting(facts(), paneView)) return;
    await sleep(POLL_MS);
  }
}
