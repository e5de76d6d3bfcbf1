import { entriesOf, type Finding } from "./history.ts";
import { type Limit, type Night, Tally } from "./night.ts";
import type { Notice } from "./night_history.ts";

// The daemon waits longer than this before it notifies. But it may find the server lost when its wait for an earlier
// crash ends, and tells of that at once.
const EARLIEST_MS = { crash: 1000, limit: 1000, error: 1000, server: 0 };
// A failure is on record after this long. A crash may be only when its agent is back, if no daemon ran meanwhile.
const RECORDED_MS = 5000;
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
      !other && kind === notice.kind && agent === notice.agent && at + EARLIEST_MS[kind] < notice.at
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
  const starts = entriesOf(night.history, "start");
  for (const [index, { kind, agent, at, doubt, notice }] of failures.entries()) {
    tally.judged[`failures: ${kind}`]++;
    if (notice) continue;
    // Failures are told in order, so this one's turn was over once a much later one had been told.
    const later = failures.slice(index + 1);
    const back = kind === "crash" ? starts.find((start) => start.agent === agent && start.at > at) : undefined;
    const recordedBy = Math.max(at + RECORDED_MS, back?.at ?? 0);
    const overAt = Math.min(at + LATEST_MS, ...later.flatMap((each) => each.at > recordedBy && each.notice?.at || []));
    // A crash shares the fate of that notification, which is judged in its own turn.
    const loss = later.find((each) => each.kind === "server" && each.at < overAt);
    if (loss && (kind === "crash" || (kind !== "server" && loss.notice))) continue;
    // A kill costs one notification at most.
    const killed = kills.findIndex((kill) => kill.at > at + EARLIEST_MS[kind] && kill.at < overAt);
    const wasKilled = !doubt && killed >= 0 && kills.splice(killed, 1).length > 0;
    tally.fault(
      `nobody was notified of the ${kind} of ${agent || "tmux"} at ${at}`,
      doubt ?? (wasKilled ? "atMostOnce" : undefined),
    );
  }
  return tally;
}
