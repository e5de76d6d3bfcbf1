// What a failed request means for a record, whichever program tells of it.
import { MINUTE } from "../platform/duration.ts";
import type { Status } from "./harness.ts";
import { resetTimeIn } from "./reset_time.ts";
import type { Retry } from "./screen.ts";

// A shorter wait for a rate limit is routine, and needs no person.
const LONG_WAIT_MS = 2 * MINUTE;
const LIMIT_WORDS = /\b(429|(rate|usage)[ _-]limit|quota|too many requests|hit your [\w -]*limit)/i;

/** How the message of an agent begins that waits for a limit to lift, and then goes on by itself. */
export const WAITS_FOR_LIMIT: string = "retrying once the limit lifts";

/** Whether an error's text speaks of a usage or rate limit. */
export function namesLimit(text: string): boolean {
  return LIMIT_WORDS.test(text);
}

/** An error's text, with any JSON body of an API in it cut down to that body's message. */
export function plainCause(text: string): string {
  return text.replace(/\{.*"message":\s*"((?:[^"\\]|\\.)*)".*\}/s, "$1");
}

/** The end of a turn whose request failed. A reset time in `cause` is the next such time after `now`. */
export function failedWith(cause: string, isLimit: boolean = false, now: number = Date.now()): Required<Status> {
  const failure: Status["failure"] = isLimit ? { kind: "limit", resetsAt: resetTimeIn(cause, now) } : { kind: "error" };
  return { message: `error: ${cause}`, failure };
}

/** The status of an agent that is about to try a request again. Only a long wait for a limit is a failure. */
export function retryStatus({ cause, waitMs, waitedMs = 0 }: Retry, now: number): Status {
  if ((waitMs ?? waitedMs) < LONG_WAIT_MS || !namesLimit(cause)) return { message: `retrying: ${cause}` };
  return { message: `${WAITS_FOR_LIMIT}: ${cause}`, failure: { kind: "limit", resetsAt: waitMs && now + waitMs } };
}

/** The milliseconds in a countdown such as `59m 56s` or `~2 days`. */
export function countdownMs(text: string): number {
  const seconds: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
  return [...text.matchAll(/(\d+) ?([smhdw])/g)].reduce(
    (sum, [, n, unit]) => sum + Number(n) * seconds[unit!]! * 1000,
    0,
  );
}
