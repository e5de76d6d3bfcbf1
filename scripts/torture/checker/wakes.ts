import { entriesOf, type Entry, type Finding, type Stop } from "./history.ts";

// A stopped process may hold the store's lock, so only time in which nothing was stopped counts against a waiter.
const AMPLE_MS = 6000;
// Longer than any lease of the workload can stand in the way, overtime included.
const LONGEST_HOLD_MS = 15_000;

/** Finds a waiter that slept through its state, skipped a brief one, or was left waiting for a free resource. */
export function checkWakes(history: Entry[]): Finding {
  const stops = entriesOf(history, "stop");
  const judged = { "wakes by cli": 0, "wakes by socket": 0, "wakes by subscription": 0, "wakes by pulses": 0 };
  const violations: string[] = [];
  for (const { via, state, outcome, reportedAt, end, saw } of entriesOf(history, "wait")) {
    const overslept = outcome === "asleep" && undisturbed(reportedAt, end, stops) >= AMPLE_MS;
    if (outcome === "woken" || overslept) judged[`wakes by ${via}`]++;
    if (overslept) {
      violations.push(`the wait for ${state} (${via}) still slept ${end - reportedAt} ms after the report`);
    }
    if (outcome === "woken" && saw && !(saw.length === 2 && Math.abs(saw[0]! - saw[1]!) === 1)) {
      violations.push(`the wait for ${state} (${via}) missed a brief state: it saw numbers ${saw.join(" and ")}`);
    }
  }
  const claims = entriesOf(history, "claim");
  let served = 0;
  for (const { name, queuedAt, grant, gaveUp, start, wait } of claims) {
    if (queuedAt !== undefined && grant) served++;
    if (queuedAt === undefined || !gaveUp) continue;
    const deadline = start + wait;
    const lastGrant = claims.filter((other) => other.start < deadline && !other.gaveUp)
      .reduce((latest, other) => Math.max(latest, other.grant?.seenAt ?? other.end), queuedAt);
    if (undisturbed(lastGrant + LONGEST_HOLD_MS, deadline, stops) >= AMPLE_MS) {
      violations.push(`${name} gave up, though nobody had been granted anything for ${deadline - lastGrant} ms`);
    }
  }
  return { judged: { ...judged, "wakes by lease": served }, violations };
}

/** How much of a span was free of stops. */
export function undisturbed(from: number, to: number, stops: Stop[]): number {
  return stops.reduce((ms, { start, end }) => ms - Math.max(0, Math.min(to, end) - Math.max(from, start)), to - from);
}
