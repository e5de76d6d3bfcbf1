import type { DetectedAgent } from "../../panes/multiplexer.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Agent } from "../registry/agent.ts";

const STATUSES = ["idle", "working", "blocked", "done"];
// `approve` marks an agent as working. herdr gets this long to agree.
const ANSWER_TAKES_MS = 3 * SECOND;

/** An agent's status in herdr, with herdr's number for its last change. */
export interface Progress extends Pick<DetectedAgent, "status" | "changes"> {
  /** herdr could not tell at the last look, so `status` is from an earlier one. */
  unclear?: boolean;
}

/** Whether a status or a state is that of an agent which waits for a prompt. */
export function isAtRest(status: string | undefined): boolean {
  return status === "idle" || status === "done";
}

/** What to remember of `now`. A status that says nothing leaves the earlier one standing. */
export function progressAfter(before: Progress | undefined, { status, changes }: Progress): Progress {
  if (STATUSES.includes(status)) return { status, changes };
  return { status: before?.status ?? "unknown", changes, unclear: true };
}

/**
 * The states that an agent has gone through between two looks at it, oldest first. herdr numbers the changes of all its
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
  // herdr says `idle` for a turn that ends while a person is looking, and `done` for one that ends unseen.
  const [rested, rests] = [isAtRest(before.status), isAtRest(now.status)];
  const cameBack = rested ? rests : before.status === "blocked" && now.status === "blocked";
  if (cameBack && now.changes !== before.changes) return before.unclear ? [] : ["working", rests ? "done" : "blocked"];
  if (now.status === before.status) return [];
  return [rests && !rested ? "done" : now.status];
}

/** Whether a record says something that herdr's unchanged status has since proved wrong. */
export function isOutOfStep({ state, updated }: Agent, status: string, now: number): boolean {
  if (state === status) return false;
  if (state === "ended" || state === "unknown") return true;
  return state === "working" && status === "blocked" && now - updated > ANSWER_TAKES_MS;
}

/** Whether herdr's word is what keeps a record current. A report from inside a pane cannot name its terminal. */
export function isMirrored({ place, hooked }: Pick<Agent, "place" | "hooked">): boolean {
  return place?.mux === "herdr" && place.instance !== "" && !hooked;
}
