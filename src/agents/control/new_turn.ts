import { findHarness } from "../../harnesses/harnesses.ts";
import { isCommand } from "../../harnesses/input_rules.ts";
import { SECOND } from "../../platform/duration.ts";
import { hasCode } from "../../platform/errors.ts";
import { sleep } from "../../platform/timers.ts";
import { isAtRest, isMirrored } from "../herdr_sync/rules.ts";
import type { Agent } from "../registry/agent.ts";

const HOOK_TAKES_MS = 3 * SECOND;
const POLL_MS = 25;

/** An agent's record from just before a text was typed to it. */
export type BeforeText = Pick<Agent, "agent" | "state" | "hooked" | "place">;

/** The same agent's record now. */
export interface RecordAccess {
  /** Whether it has changed since, or has been removed. */
  hasReported(): Promise<boolean>;
  /** Sets its state, unless it has reported since. */
  setState(state: "working" | "idle"): Promise<unknown>;
}

/**
 * Follows up a text that an agent has taken. It returns once the record no longer shows the turn before, which a wait
 * would take for the new turn's end. Hooks report the new turn in a moment. Failing that, the old `done` becomes `idle`.
 */
export async function afterSubmit(before: BeforeText, text: string, record: RecordAccess): Promise<void> {
  if (!isAtRest(before.state)) return;
  const startsTurn = !isCommand(text, findHarness(before.agent ?? ""));
  if (startsTurn) await markTurnStart(before, record);
  const deadline = performance.now() + (before.hooked && startsTurn ? HOOK_TAKES_MS : 0);
  for (; performance.now() < deadline; await sleep(POLL_MS)) {
    if (await record.hasReported()) return;
  }
  if (before.state === "done") await record.setState("idle").catch(unlessRemoved);
}

/** Marks a resting agent as working if only its multiplexer reports for it, since that can miss a short turn. */
export async function markTurnStart(before: BeforeText, record: RecordAccess): Promise<void> {
  if (isMirrored(before) && isAtRest(before.state)) await record.setState("working").catch(unlessRemoved);
}

/** Whether a text may run with no hook to tell of it: a command, a shell line, or a bare Enter. */
export function mayGoUnreported(before: BeforeText, text: string): boolean {
  const isPrompt = /^\s*[^\s!]/.test(text) && !isCommand(text, findHarness(before.agent ?? ""));
  return Boolean(before.hooked) && isAtRest(before.state) && !isPrompt;
}

/** Throws `error` again, unless it says that the record has been removed. */
export function unlessRemoved(error: unknown): void {
  if (!hasCode(error, "not_found")) throw error;
}
