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

/** The policy that the environment sets. A bad value goes to `onFault` and counts as unset, so it turns no guard off. */
export function readPolicy(env: Env, onFault?: (fault: unknown) => void): Policy {
  const read = (suffix: string, fallback: number): number => {
    try {
      return period(env, suffix, fallback);
    } catch (fault) {
      onFault?.(fault);
      return fallback;
    }
  };
  return {
    maxAge: read("MAX_AGE", 3 * DAY),
    reannounce: read("BLOCKED_REEMIT", 30 * SECOND),
    sweepEvery: read("PRUNE_INTERVAL", HOUR),
  };
}

/** Throws `bad_setting` if a variable of the policy has a bad value. It is for commands whose result rests on them. */
export function checkPolicy(env: Env): void {
  readPolicy(env, (fault) => {
    throw fault;
  });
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
