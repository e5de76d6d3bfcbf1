import { type Command, entriesOf, type Entry, type Finding, type Wait } from "./history.ts";
import { checkHolders, checkQueue, checkTokens } from "./leases.ts";
import { checkMentions, checkMessages } from "./messages.ts";
import { checkWakes } from "./wakes.ts";

/** Checks, by the kind of violation that each finds. */
export type Checks = Record<string, (history: Entry[]) => Finding>;

/** The checks of a torture run. */
export const CHECKS: Checks = {
  "overlapping holders": checkHolders,
  "falling token": checkTokens,
  "lost or doubled message": checkMessages,
  "lost or doubled mention": checkMentions,
  "jumped queue": checkQueue,
  "missed wake": checkWakes,
  "unexpected error": checkErrors,
};

// How commands may rightly fail among rivals and stopped processes.
const REFUSALS: Record<string, RegExp> = {
  claim: /to queue|gave up after/,
  with: /to queue|gave up after|the lease on \S+ lapsed/,
  release: /is not held by/,
};
/** The error of a command that a stopped process has held up. */
export const STALLED: RegExp = /the store in .* did not answer within/;
const STALL_MS = 10_000;
// A killed daemon's socket still takes connections until the system has cleared it away.
const DYING_MS = 2000;

/** What a history shows. */
export interface Verdict {
  operations: number;
  kills: number;
  stops: number;
  judged: Record<string, number>;
  excused: Record<string, number>;
  /** The sorts of case of which the history has none. */
  unjudged: string[];
  violations: { kind: string; detail: string }[];
}

/** Runs checks on a history. */
export function judge(history: Entry[], checks: Checks = CHECKS): Verdict {
  const findings = Object.entries(checks).map(([kind, check]) => ({ kind, ...check(history) }));
  const excused: Record<string, number> = {};
  for (const [limit, count] of findings.flatMap((finding) => Object.entries(finding.excused ?? {}))) {
    excused[limit] = (excused[limit] ?? 0) + count;
  }
  const judged: Record<string, number> = Object.assign({}, ...findings.map((finding) => finding.judged));
  const [kills, stops] = [entriesOf(history, "kill").length, entriesOf(history, "stop").length];
  return {
    operations: entriesOf(history, "command").length + waitsOnSocket(history).length,
    kills,
    stops,
    judged,
    excused,
    unjudged: Object.entries({ ...judged, kills, stops }).filter(([, count]) => count === 0).map(([sort]) => sort),
    violations: findings.flatMap(({ kind, violations }) => violations.map((detail) => ({ kind, detail }))),
  };
}

function checkErrors(history: Entry[]): Finding {
  const violations = entriesOf(history, "command").filter((command) => !isExpected(command))
    .map(({ args, code, stderr }) => `muxbus ${args.join(" ")} exited ${code}: ${stderr.trim()}`);
  const deaths = entriesOf(history, "kill").filter(({ victim }) => victim === "daemon");
  for (const { state, outcome, start, end } of waitsOnSocket(history)) {
    const excused = end - start >= STALL_MS || deaths.some(({ at }) => at > start - DYING_MS && at <= end);
    if (outcome === "cut" && !excused) violations.push(`the daemon dropped the wait for ${state}, and was not killed`);
  }
  return { judged: {}, violations };
}

function waitsOnSocket(history: Entry[]): Wait[] {
  return entriesOf(history, "wait").filter(({ via }) => via === "socket" || via === "subscription");
}

function isExpected({ args: [, verb = ""], code, stderr, killedAt }: Command): boolean {
  return code === 0 || killedAt !== undefined || STALLED.test(stderr) || (REFUSALS[verb]?.test(stderr) ?? false);
}
