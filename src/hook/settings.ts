import type { Env } from "../platform/env.ts";
import { byteLength, MAX_NAME } from "../platform/limits.ts";
import { slug } from "../threads/thread.ts";

const THREAD_VARIABLE = /^(MUXBUS|BERMUDA)_THREAD$/;
const NAME_VARIABLE = /^(MUXBUS|BERMUDA|HERDLET)_(\w+_)?(ID|PID|AGENT|HOST)$/;

/**
 * A caller's variables without the names and thread ids that a command would refuse. A hook has nobody to complain to,
 * and a mistake must not cost the agent its guard, its state or its news. The policy falls back in the same way.
 */
export function withoutBadSettings(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name, value = ""]) => isUsable(name, value.trim())));
}

function isUsable(name: string, value: string): boolean {
  if (THREAD_VARIABLE.test(name)) return byteLength(value) <= MAX_NAME && slug(value) === value;
  return !NAME_VARIABLE.test(name) || byteLength(value) <= MAX_NAME;
}
