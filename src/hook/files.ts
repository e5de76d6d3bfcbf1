import { declarationOf } from "../agents/identity/declaration.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { realPath } from "../files/disk.ts";
import type { Prepared } from "../files/record/prepare.ts";
import { stepsOfCall } from "../files/steps_of_call.ts";
import { type FileEvent, type Outcome, prepareTracking, type Tracking } from "../files/track.ts";
import { newestHoldId } from "../leases/lease_store.ts";
import { readSettings } from "../platform/settings.ts";
import { unlessAborted } from "../platform/timers.ts";
import { findWorktree } from "../platform/worktree.ts";
import type { Store } from "../store/store.ts";
import { findHookAgent, type HookAgent, NEEDS_LOCATION } from "./attribution/hook_agent.ts";
import { findLocation, type HookLocation } from "./attribution/location.ts";
import { cwdOf, type HookCall } from "./call.ts";
import { conflictsOf } from "./edit_guard.ts";

const MAX_CALL_ID = 200;

/** What a hook call adds to the file record, and the denial that follows from it. Undefined if it adds nothing. */
export async function prepareFiles(store: Store, call: HookCall): Promise<Prepared<Outcome> | undefined> {
  const { caller: { env, signal }, policy, kind } = call;
  const cwd = realPath(cwdOf(call));
  const event = fileEventOf(store, call, cwd);
  if (!event) return undefined;
  const worktree = findWorktree(cwd);
  const mode = readSettings(env, worktree?.root).collisions;
  if (mode === "off") return undefined;
  const found = await identify(store, call);
  if (!found || found.role === "replaced") return undefined;
  const { id, agent, role, lastHold } = found;
  const owner = call.event.subagent?.id ?? (role === "child" ? call.event.session ?? "child" : "");
  // Only the agent's own events start its session or its turn.
  if (owner && (!agent || event.type === "session" || event.type === "prompt")) return undefined;
  const actor = {
    id,
    isNewcomer: !declarationOf(env, { as: call.id }).given &&
      (!agent || agent.state === "ended" || hasExited(agent, env)),
    kind: owner ? agent?.agent ?? kind : kind,
    session: (owner ? agent?.session : call.event.session ?? agent?.session) ?? undefined,
  };
  const hears = owner ? undefined : whenItHears(call, found);
  const tracking = { event, actor, agent, owner, hears, mode, lastHold, cwd, worktree, env, signal };
  return await prepareTracking({ store, env, policy }, tracking);
}

function fileEventOf(store: Store, call: HookCall, cwd: string): FileEvent | undefined {
  const { agentEvent } = call.event;
  const site = { cwd, env: call.caller.env };
  switch (agentEvent.type) {
    case "start":
      return { type: "session" };
    case "prompt":
      return { type: "prompt" };
    case "tool":
      return {
        type: "before",
        id: agentEvent.call.id.slice(0, MAX_CALL_ID),
        steps: () => stepsOfCall(agentEvent.call, site),
        isShell: agentEvent.call.command !== undefined,
        conflicts: (paths) => conflictsOf(store, call, paths),
      };
    case "toolDone": {
      const { call: toolCall, failed = false } = agentEvent;
      if (!toolCall) return { type: "allEnded" };
      const { id, background = false } = toolCall;
      return {
        type: "after",
        id: id.slice(0, MAX_CALL_ID),
        steps: () => stepsOfCall(toolCall, site),
        failed,
        background,
      };
    }
    case "stop":
    case "interrupt":
    case "end":
      return { type: "allEnded" };
    default:
      return undefined;
  }
}

/** Finds the call's agent with no lock, so that a stalled writer cannot turn the guard off. */
async function identify(store: Store, call: HookCall): Promise<HookAgent & { lastHold: number } | undefined> {
  const find = (location?: HookLocation): ReturnType<typeof findWith> => findWith(store, call, location);
  let found = await find();
  if (found === NEEDS_LOCATION) found = await find(await unlessAborted(findLocation(call.caller), call.caller.signal));
  return found === NEEDS_LOCATION ? undefined : found;
}

function findWith(
  store: Store,
  call: HookCall,
  location: HookLocation | undefined,
): Promise<HookAgent & { lastHold: number } | typeof NEEDS_LOCATION | undefined> {
  return store.read(async (reader) => {
    const found = await findHookAgent(reader, call, location);
    return typeof found === "object" ? { ...found, lastHold: newestHoldId(reader) } : found;
  });
}

function whenItHears({ event: { agentEvent }, harness }: HookCall, { agent }: HookAgent): Tracking["hears"] {
  const ownDelegation = Number(agentEvent.type === "toolDone" && Boolean(agentEvent.delegates));
  // The agent itself may never see what a subagent is told, and the events of some carry no mark.
  if (agentEvent.type !== "prompt" && (agent?.memory?.delegations ?? 0) > ownDelegation) return undefined;
  if (agentEvent.type === "tool") return harness.contextBeforeTool ? "now" : "next";
  return agentEvent.type === "prompt" || agentEvent.type === "toolDone" ? "now" : undefined;
}
