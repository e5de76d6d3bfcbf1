import { JOB_VARIABLES, NAME_VARIABLES, PID_VARIABLES, THREAD_VARIABLES } from "../platform/caller_variables.ts";
import type { Env } from "../platform/env.ts";
import { byteLength, MAX_NAME } from "../platform/limits.ts";
import { slug } from "../threads/thread.ts";

const LIMITED = [...NAME_VARIABLES, ...JOB_VARIABLES, ...PID_VARIABLES, "MUXBUS_RUN_ID", "MUXBUS_HOST"];

/**
 * A caller's variables without the names and thread ids that a command would refuse. A hook has nobody to complain to,
 * and a mistake must not cost the agent its guard, its state or its news. The policy falls back in the same way.
 */
export function withoutBadSettings(env: Env): Env {
  const bad = [...LIMITED, ...THREAD_VARIABLES].filter((name) => !isUsable(name, env[name]?.trim()));
  return bad.reduce((rest, name) => ({ ...rest, [name]: undefined }), env);
}

function isUsable(name: string, value: string | undefined): boolean {
  return !value || (byteLength(value) <= MAX_NAME && (!THREAD_VARIABLES.includes(name) || slug(value) === value));
}
