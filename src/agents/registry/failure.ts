/** How an agent can fail: its turn ended in an error, it met a usage limit, or its program died without a clean exit. */
export const FAILURE_KINDS = ["error", "limit", "crash"] as const;

/** One of {@link FAILURE_KINDS}. */
export type FailureKind = typeof FAILURE_KINDS[number];

/** What went wrong with an agent. It stands beside the state, so a script that waits for `done` still wakes. */
export interface Failure {
  kind: FailureKind;
  /** When it was first recorded, in epoch milliseconds. */
  at: number;
  /** When the limit lifts, in epoch milliseconds, if the program says. */
  resetsAt?: number;
}

/** A failure as a report gives it. Without `at`, it happens now. */
export type ReportedFailure = Omit<Failure, "at"> & { at?: number };

/** The failure after a report. One that stands and is reported again is still the same failure, so it is told once. */
export function mergeFailure(
  standing: Failure | undefined,
  reported: ReportedFailure | null | undefined,
  now: number,
): Failure | undefined {
  if (!reported) return reported === null ? undefined : standing;
  const same = standing?.kind === reported.kind ? standing : undefined;
  const resetsAt = reported.resetsAt ?? same?.resetsAt;
  return { kind: reported.kind, at: same?.at ?? reported.at ?? now, ...(resetsAt !== undefined && { resetsAt }) };
}
