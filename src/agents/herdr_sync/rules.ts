import { adapterOf } from "../../panes/adapters.ts";
import type { DetectedAgent, PaneInfo, Snapshot } from "../../panes/multiplexer.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Agent } from "../registry/agent.ts";

const STATUSES = ["idle", "working", "blocked", "done"];
// `approve` marks an agent as working. The multiplexer gets this long to agree.
const ANSWER_TAKES_MS = 3 * SECOND;

/** A pane in which the multiplexer has detected an agent. */
export type AgentPane = PaneInfo & { agent: DetectedAgent };

/** A detected agent's status, with the number of its last change. */
export interface Progress extends Pick<DetectedAgent, "status" | "changes"> {
  /** The last snapshot did not tell, so `status` is from an earlier one. */
  unclear?: boolean;
}

/** The panes in which the multiplexer has detected an agent. */
export function agentPanes({ panes }: Snapshot): AgentPane[] {
  return panes.filter((pane): pane is AgentPane => pane.agent !== undefined);
}

/** Whether a status or a state is that of an agent which waits for a prompt. */
export function isAtRest(status: string | undefined): boolean {
  return status === "idle" || status === "done";
}

/** What to remember of a snapshot. A status that says nothing keeps the earlier one. */
export function progressAfter(before: Progress | undefined, { status, changes }: Progress): Progress {
  if (STATUSES.includes(status)) return { status, changes };
  return { status: before?.status ?? "unknown", changes, unclear: true };
}

/**
 * The states that an agent has gone through between two snapshots, oldest first. A server numbers the changes of all its
 * agents in one series, so a new number says that this agent changed, but not how often.
 *
 * | Before           | Now, with a new number | States           |
 * | ---------------- | ---------------------- | ---------------- |
 * | idle, done       | idle, done             | working, done    |
 * | blocked          | blocked                | working, blocked |
 * | working, blocked | idle, done             | done             |
 * | any other        | the same               | none             |
 * | any other        | another                | that one         |
 */
export function statesBetween(before: Progress, now: Progress): string[] {
  if (!STATUSES.includes(now.status)) return [];
  if (!STATUSES.includes(before.status)) return [now.status];
  // A turn that ends while a person views the pane ends in `idle`, and one that ends unseen in `done`.
  const [rested, rests] = [isAtRest(before.status), isAtRest(now.status)];
  const cameBack = rested ? rests : before.status === "blocked" && now.status === "blocked";
  if (cameBack && now.changes !== before.changes) return before.unclear ? [] : ["working", rests ? "done" : "blocked"];
  if (now.status === before.status) return [];
  return [rests && !rested ? "done" : now.status];
}

/** Whether a record says something that an unchanged status has since proved wrong. */
export function isOutOfStep({ state, updated }: Agent, status: string, now: number): boolean {
  if (state === status) return false;
  if (state === "ended" || state === "unknown") return true;
  return state === "working" && status === "blocked" && now - updated > ANSWER_TAKES_MS;
}

/** Whether a status is known, and is not that of an agent in `state`. */
export function contradicts(status: string, state: string): boolean {
  return status !== "unknown" && state !== status && !(state === "done" && status === "idle");
}

/** Whether the mirror is what keeps a record current. A report from inside a pane cannot name its terminal. */
export function isMirrored({ place, hooked }: Pick<Agent, "place" | "hooked">): boolean {
  return Boolean(place?.instance && adapterOf(place)?.detectsAgents) && !hooked;
}
