import { type Env, setting } from "./env.ts";

/** The name under which this machine appears on the bus: `MUXBUS_HOST`, else its host name. */
export function hostName(env: Env): string {
  return setting(env, "HOST") ?? Deno.hostname();
}
