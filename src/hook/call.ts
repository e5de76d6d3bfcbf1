import type { StagedText } from "../agents/answers/texts.ts";
import type { Policy } from "../agents/registry/policy.ts";
import type { BackgroundSession } from "../agents/registry/session_memory.ts";
import { realPath } from "../files/disk.ts";
import type { LoadShellReader } from "../files/steps_of_call.ts";
import type { Harness, HookEvent } from "../harnesses/harness.ts";
import type { ToolCall } from "../harnesses/tool_call.ts";
import type { Caller } from "../platform/process/caller.ts";
import { readSettings, type Settings } from "../platform/settings.ts";
import { findWorktree, type Worktree } from "../platform/worktree.ts";
import type { Ticket } from "./ticket.ts";

const MAX_CALL_ID = 200;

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
  ticket: Ticket;
  loadShellReader: LoadShellReader;
  /** Set if the call comes from a background host. `id` is then the agent whose session that host runs. */
  background?: BackgroundSession;
  /** The answer that the event carries, ready to be stored. */
  answer?: StagedText;
}

/** The directory at which the call's relative paths start. */
export function cwdOf({ event, caller }: HookCall): string {
  return event.cwd ?? caller.cwd ?? "/";
}

/** Where a call happens. */
export interface Site {
  /** Its real directory. */
  cwd: string;
  worktree: Worktree | undefined;
  settings: Settings;
}

/** Looks up a call's site. Undefined for an event that concerns neither files nor rules. */
export function siteOf(call: HookCall): Site | undefined {
  if (["busy", "blocked", "child", "moved", "compacted"].includes(call.event.agentEvent.type)) return undefined;
  const cwd = realPath(cwdOf(call));
  const worktree = findWorktree(cwd);
  return { cwd, worktree, settings: readSettings(call.caller.env, worktree?.root) };
}

/** The id under which a tool call is stored. */
export function callId({ id }: ToolCall): string {
  return id.slice(0, MAX_CALL_ID);
}

/** The subagent or the nested session that an event is from, or "" for the agent itself. */
export function ownerOf({ event }: HookCall, { role }: { role: string }): string {
  return event.subagent?.id ?? (role === "child" ? event.session ?? "child" : "");
}
