import type { SubagentTracking } from "../../harnesses/harness.ts";
import { counted } from "../../platform/text.ts";
import type { ReportedFailure } from "./failure.ts";

/** A subagent, as its agent's hooks know it. */
export interface Subagent {
  id: string;
  /** `due` means that its next event is expected at once: its first, or the one that hands over its result. */
  status: "running" | "due" | "ended";
  /** The file where it logs its work. */
  log?: string;
}

/** The state that an agent takes once nothing of its work is left. */
export interface Ending {
  state: string;
  message: string;
  failure?: ReportedFailure;
  /** When its own turn ended, in epoch milliseconds. */
  at: number;
}

/** The subagents that have not ended. */
export function outstanding(subagents: Subagent[] = []): Subagent[] {
  return subagents.filter(({ status }) => status !== "ended");
}

/** Whether an agent's own turn has ended, and only its subagents keep it working. */
export function onlyWaits(memory: { ending?: Ending; subagents?: Subagent[] } | undefined): boolean {
  return memory?.ending !== undefined && outstanding(memory.subagents).length > 0;
}

/** The state of an agent that only waits for subagents. */
export function waitingFor(subagents: Subagent[]): { state: string; message: string } {
  return { state: "working", message: `waiting for ${counted(subagents.length, "subagent")}` };
}

/** Whether a subagent is known to be at work. It may read its log. */
export function isAtWork({ status, log }: Subagent, tracking: SubagentTracking | undefined): boolean {
  return status === "running" && (!tracking?.endInLog || (log !== undefined && !tracking.endInLog(log)));
}

/** `ending`, unless a log shows that a subagent was cut short after it, which no hook reports. */
export function endingAfter(ending: Ending, subagents: Subagent[], tracking: SubagentTracking | undefined): Ending {
  const ends = subagents.flatMap(({ log }) => (log && tracking?.endInLog?.(log)) || []).filter(({ at }) =>
    at > ending.at
  );
  const some = (outcome: string): boolean => ends.some((end) => end.outcome === outcome);
  if (some("failed")) {
    return { ...ending, state: "done", message: "error: a subagent failed", failure: { kind: "error" } };
  }
  return some("interrupted") ? { ...ending, state: "idle", message: "interrupted", failure: undefined } : ending;
}
