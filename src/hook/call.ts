import type { StagedText } from "../agents/answers/texts.ts";
import type { Policy } from "../agents/registry/policy.ts";
import type { BackgroundSession } from "../agents/registry/session_memory.ts";
import type { Harness, HookEvent } from "../harnesses/harness.ts";
import type { Caller } from "../platform/process/caller.ts";

/** What a hook call knows before it reads the store. */
export interface HookCall {
  caller: Caller;
  policy: Policy;
  harness: Harness;
  /** The value of `--agent`, which may name a program that only speaks a known harness's dialect. */
  kind: string;
  event: HookEvent;
  /** The value of `--id`. */
  id: string | undefined;
  /** Set if the call comes from a background host. `id` is then the agent whose session that host runs. */
  background?: BackgroundSession;
  /** The answer that the event carries, ready to be stored. */
  answer?: StagedText;
}

/** The directory at which the call's relative paths start. */
export function cwdOf({ event, caller }: HookCall): string {
  return event.cwd ?? caller.cwd ?? "/";
}
