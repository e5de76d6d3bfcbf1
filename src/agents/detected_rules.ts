import type { DetectedAgent } from "../panes/multiplexer.ts";
import { SECOND } from "../platform/duration.ts";
import { type Agent, isInTurn } from "./agent.ts";

const STATUSES = ["idle", "working", "blocked", "done"];
// `approve` marks an agent as working. herdr gets this long to agree.
const ANSWER_TAKES_MS = 3 * SECOND;

/** An agent's status in herdr, with herdr's count of its changes. */
export type Progress = Pick<DetectedAgent, "status" | "changes">;

/** What to remember of `now`. A status that says nothing leaves the earlier one standing. */
export function progressAfter(before: Progress | undefined, { status, changes }: Progress): Progress {
  return { status: STATUSES.includes(status) ? status : before?.status ?? "unknown", changes };
}

/** The states that an agent has gone through between two looks at it, oldest first. */
export function statesBetween(before: Progress, now: Progress): string[] {
  if (!STATUSES.includes(now.status)) return [];
  if (!STATUSES.includes(before.status)) return [now.status];
  // Two changes or more mean a status that nobody saw, and between two others that can only be work.
  const unseenWork = now.changes - before.changes >= 2 && before.status !== "working" && now.status !== "working";
  // herdr says `idle` for a turn that ends while a person is looking.
  const state = now.status === "idle" && (unseenWork || isInTurn(before.status)) ? "done" : now.status;
  if (unseenWork) return ["working", state];
  return now.status === before.status ? [] : [state];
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
