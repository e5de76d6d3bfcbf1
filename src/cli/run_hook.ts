import { linkToDaemon } from "../daemon/hook_link.ts";
import type { HookFlags } from "../hook/flags.ts";
import { handleHook } from "../hook/main.ts";
import type { Env } from "../platform/env.ts";

/** Runs `muxbus hook`, without any of the rest of the command line. */
export function runHook(flags: HookFlags, env: Env): Promise<void> {
  return handleHook(flags, env, linkToDaemon(env, flags.socket));
}
