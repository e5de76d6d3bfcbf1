// What a change of a record adds to the history. Several rows may apply.
//
// | The record                                                   | The entry    |
// | ------------------------------------------------------------ | ------------ |
// | is new, or shows a new run, and has not only been renamed    | started      |
// | is no longer blocked, or has died while it was               | waited       |
// | has a failure that it did not have                           | failed, died |
// | has become `done` with no failure                            | finished     |
// | has got the mark of `stop`                                   | stopped      |
// | has become `ended`, with neither that mark nor a crash       | exited       |
import type { Transaction } from "../../store/table.ts";
import { type Agent, isNewFailure, startsAgain } from "../registry/agent.ts";
import type { Happening } from "./entry.ts";
import { recordHistory, retractHistory } from "./history.ts";

/** Writes the history of one change of a record. */
export async function recordChange(tx: Transaction, old: Agent | undefined, next: Agent): Promise<void> {
  if (old?.state !== "ended" && old?.failure?.kind === "crash" && next.state === "ended" && !next.dead) {
    await retractHistory(tx, next.id, "died");
  }
  // `stop` takes its mark back from an agent that would not end.
  if (old?.stopped && !next.stopped && !startsAgain(old, next) && !old.dead && next.state !== "unknown") {
    await retractHistory(tx, next.id, "stopped");
  }
  for (const happening of happeningsOf(old, next, tx.now)) recordHistory(tx, happening);
}

/** What has happened to an agent between two versions of its record. */
export function happeningsOf(old: Agent | undefined, next: Agent, now: number): Happening[] {
  if (!old && next.formerIds) return [];
  const { id, state, message: text, failure } = next;
  const became = (wanted: string): boolean => state === wanted && old?.state !== wanted;
  const since = (start: number | undefined): number | undefined => start && Math.max(0, now - start);
  const found: Happening[] = [];
  if (hasStarted(old, next)) found.push({ id, kind: "started", text: next.agent });
  if (old?.state === "blocked" && !old.dead && (state !== "blocked" || next.dead)) {
    found.push({ id, kind: "waited", text: old.message, tookMs: since(old.blockedSince ?? old.updated) });
  }
  if (failure && isNewFailure(old, next)) {
    const { kind, resetsAt } = failure;
    found.push(
      kind === "crash"
        ? { id, kind: "died", failure: kind, text: lastDoing(old ?? next), place: next.place }
        : { id, kind: "failed", failure: kind, text, resetsAt },
    );
  }
  if (became("done") && !failure) found.push({ id, kind: "finished", text, tookMs: since(old?.turnSince) });
  if (next.stopped && !old?.stopped) found.push({ id, kind: "stopped" });
  if (became("ended") && !next.stopped && failure?.kind !== "crash") found.push({ id, kind: "exited" });
  return found;
}

function hasStarted(old: Agent | undefined, next: Agent): boolean {
  if (!old) return next.state !== "ended";
  // `resume` makes a record `unknown`, and writes its own entry.
  if (next.state === "unknown" || next.state === "ended") return false;
  // A script may report from another process each time.
  return old.state === "ended" || Boolean(old.dead && !next.dead) || (next.state === "idle" && startsAgain(old, next));
}

function lastDoing({ state, message }: Agent): string {
  return `while ${state === "unknown" ? "starting" : state}${message ? `: ${message}` : ""}`;
}
