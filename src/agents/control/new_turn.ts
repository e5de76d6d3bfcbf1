import { findHarness } from "../../harnesses/harnesses.ts";
import { isCommand } from "../../harnesses/input_rules.ts";
import { SECOND } from "../../platform/duration.ts";
import { sleep } from "../../platform/timers.ts";

const HOOK_TAKES_MS = 3 * SECOND;
const POLL_MS = 25;

/** An agent's record from just before a text was typed to it. */
export interface BeforeText {
  /** Its kind. */
  agent?: string | null;
  state: string;
  hooked?: boolean;
  position?: number;
}

/** Access to the record of the agent that was typed to. */
export interface RecordAccess {
  /** The journal position of its last report now. */
  position(): Promise<number | undefined>;
  /** Makes it idle, unless it has reported since. */
  markIdle(): Promise<unknown>;
}

/**
 * Returns once an agent's record no longer shows the turn before a submitted text, which a wait would take for the new
 * turn's end. Hooks report the new turn in a moment. Failing that, the old `done` becomes `idle`, as after `ack`.
 */
export async function leaveLastTurn(before: BeforeText, text: string, record: RecordAccess): Promise<void> {
  if (before.state !== "done" && before.state !== "idle") return;
  const deadline = performance.now() +
    (before.hooked && !isCommand(text, findHarness(before.agent ?? "")) ? HOOK_TAKES_MS : 0);
  for (; performance.now() < deadline; await sleep(POLL_MS)) {
    if (await record.position() !== before.position) return;
  }
  if (before.state === "done") await record.markIdle();
}
