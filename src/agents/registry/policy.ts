import { DAY, HOUR, parseSeconds, SECOND } from "../../platform/duration.ts";
import { type Env, firstSet } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import type { Agent } from "./agent.ts";

/** The registry's times, in milliseconds. Infinity turns one off. */
export interface Policy {
  /** A record that is silent for this long expires, whatever its state. */
  maxAge: number;
  /** A blocked agent is announced to waiters again this often. */
  reannounce: number;
  /** The daemon frees expired records this often. */
  sweepEvery: number;
}

/** The policy that the environment sets. */
export function readPolicy(env: Env): Policy {
  return {
    maxAge: period(env, "MAX_AGE", 3 * DAY),
    reannounce: period(env, "BLOCKED_REEMIT", 30 * SECOND),
    sweepEvery: period(env, "PRUNE_INTERVAL", HOUR),
  };
}

/** Whether a record counts as absent. One that has finished lasts a day at most. */
export function isExpired(agent: Agent, policy: Policy, now: number): boolean {
  const finished = agent.state === "done" || agent.state === "ended";
  return now - agent.updated > Math.min(policy.maxAge, finished ? DAY : Infinity);
}

/** The time in the variable `MUXBUS_<suffix>` or `HERDLET_<suffix>`, where 0 means never. */
export function period(env: Env, suffix: string, fallback: number): number {
  const found = firstSet(env, `MUXBUS_${suffix}`, `HERDLET_${suffix}`);
  if (!found) return fallback;
  try {
    const ms = parseSeconds(found.value);
    return ms > 0 ? ms : Infinity;
  } catch {
    throw new BusError("bad_setting", `${found.name} is "${found.value}"`, {
      hint: "set it to a number of seconds, or to 0 for never",
    });
  }
}
