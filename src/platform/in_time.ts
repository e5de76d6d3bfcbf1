import { withDeadline } from "./timers.ts";

/** The result of `work`, or undefined if it fails or takes over `ms`. `work` itself is not stopped. */
export function ifInTime<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  return withDeadline(work, ms, () => new Error("it took too long")).catch(() => undefined);
}
