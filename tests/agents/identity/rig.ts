import type { Caller } from "../../../src/platform/process/caller.ts";

/** A caller that is nothing but its variables, as a client of the socket is. */
export function callerWith(env: Record<string, string>, more: Partial<Caller> = {}): Caller {
  return { env, cwd: undefined, pid: undefined, processes: () => [], signal: new AbortController().signal, ...more };
}
