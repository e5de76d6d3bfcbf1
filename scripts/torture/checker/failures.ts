import { entriesOf, type Finding } from "./history.ts";
import { type Limit, type Night, Tally } from "./night.ts";
import type { Notice } from "./night_history.ts";

// The daemon waits longer than this before it notifies.
const EARLIEST_MS = 1000;
// The notification of a lost server also stands for its agents' failures that were not told yet.
const LATEST_MS = 60_000;

/** Something that a person must hear of. */
interface Failure {
  kind: "crash" | "server" | "limit" | "error";
  agent: string;
  at: number;
  /** Why muxbus may not know of it. */
  doubt?: Limit;
  notice?: Notice;
}

/** Pairs each notification with the latest failure before it that has none. Returns those that are left over too. */
export function pairNotices(night: Night): { failures: Failure[]; spare: Notice[] } {
  const failures = [
    ...entriesOf(night.history, "harm").flatMap(({ how, agents: [agent = ""], at }): Failure[] =>
      how === "suspend" ? [] : [how === "kill" ? { kind: "crash", agent, at } : { kind: "server", agent: "", at }]
    ),
    ...night.hooks.filter(({ event }) => event === "StopFailure").map((hook): Failure => {
      const kind = hook.answer!.includes("limit") ? "limit" : "error";
      return { kind, agent: hook.agent, at: hook.start, doubt: night.doubtAbout(hook) };
    }),
  ].sort((a, b) => a.at - b.at);
  const spare = entriesOf(night.history, "notice").filter((notice) => {
    const failure = failures.findLast(({ kind, agent, at, notice: other }) =>
      !other && kind === notice.kind && agent === notice.agent && at + EARLIEST_MS < notice.at
    );
    if (failure) failure.notice = notice;
    return !failure;
  });
  return { failures, spare };
}

/** Finds a crash, a lost server, a limit or an error for which the notify command never ran. */
export function checkFailures(night: Night): Finding {
  const tally = new Tally((["crash", "server", "limit", "error"] as const).map((kind) => `failures: ${kind}` as const));
  const { failures } = pairNotices(night);
  const kills = entriesOf(night.history, "kill").filter(({ victim }) => victim === "daemon");
  for (const [index, { kind, agent, at, doubt, notice }] of failures.entries()) {
    tally.judged[`failures: ${kind}`]++;
    if (notice) continue;
    // Failures are told in order, so this one's turn was over once a much later one had been told.
    const later = failures.slice(index + 1);
    const overAt = Math.min(at + LATEST_MS, ...later.flatMap((each) => each.at > at + 5000 && each.notice?.at || []));
    if (kind !== "server" && later.some((each) => each.kind === "server" && each.at < overAt && each.notice)) continue;
    // A kill costs one notification at most.
    const killed = kills.findIndex((kill) => kill.at > at + EARLIEST_MS && kill.at < overAt);
    const wasKilled = !doubt && killed >= 0 && kills.splice(killed, 1).length > 0;
    tally.fault(
      `nobody was notified of the ${kind} of ${agent || "tmux"} at ${at}`,
      doubt ?? (wasKilled ? "atMostOnce" : undefined),
    );
  }
  return tally;
}
