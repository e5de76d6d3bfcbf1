import { declarationOf } from "../agents/identity/declaration.ts";
import { hasExited } from "../agents/status/liveness.ts";
import type { Prepared } from "../files/record/prepare.ts";
import { stepsOfCall } from "../files/steps_of_call.ts";
import { type FileEvent, type Outcome, prepareTracking, type Tracking } from "../files/track.ts";
import type { Conflict } from "../leases/paths/guard.ts";
import type { Store } from "../store/store.ts";
import type { HookAgent } from "./attribution/hook_agent.ts";
import { identify } from "./attribution/identify.ts";
import { callId, type HookCall, ownerOf, type Site } from "./call.ts";
import { conflictsOf } from "./edit_guard.ts";

/**
 * What a hook call adds to the file record, and the denial that follows from it. Undefined if it adds nothing. The holds
 * of others that the call runs into are added to `met`.
 */
export async function prepareFiles(
  store: Store,
  call: HookCall,
  site: Site,
  met: Conflict[],
): Promise<Prepared<Outcome> | undefined> {
  const { caller: { env, signal }, policy, kind } = call;
  const { cwd, worktree, settings: { collisions: mode } } = site;
  const event = fileEventOf(store, call, cwd, met);
  if (!event || mode === "off") return undefined;
  const found = await identify(store, call);
  if (!found || found.role === "replaced") return undefined;
  const { id, agent, lastHold } = found;
  const owner = ownerOf(call, found);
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

function fileEventOf(store: Store, call: HookCall, cwd: string, met: Conflict[]): FileEvent | undefined {
  const { event: { agentEvent }, loadShellReader } = call;
  const site = { cwd, env: call.caller.env };
  switch (agentEvent.type) {
    case "start":
      return { type: "session" };
    case "prompt":
      return { type: "prompt" };
    case "tool":
      return {
        type: "before",
        id: callId(agentEvent.call),
        steps: () => stepsOfCall(agentEvent.call, site, loadShellReader),
        loadShellReader,
        isShell: agentEvent.call.command !== undefined,
        async conflicts(paths): Promise<Conflict[]> {
          const conflicts = await conflictsOf(store, call, paths);
          met.push(...conflicts);
          return conflicts;
        },
      };
    case "toolDone": {
      const { call: toolCall, failed = false } = agentEvent;
      if (!toolCall) return { type: "allEnded" };
      const { background = false } = toolCall;
      return {
        type: "after",
        id: callId(toolCall),
        steps: () => stepsOfCall(toolCall, site, loadShellReader),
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

function whenItHears({ event: { agentEvent }, harness }: HookCall, { agent }: HookAgent): Tracking["hears"] {
  const ownDelegation = Number(agentEvent.type === "toolDone" && Boolean(agentEvent.delegates));
  // The agent itself may never see what a subagent is told, and the events of some carry no mark.
  if (agentEvent.type !== "prompt" && (agent?.memory?.delegations ?? 0) > ownDelegation) return undefined;
  if (agentEvent.type === "tool") return harness.contextBeforeTool ? "now" : "next";
  return agentEvent.type === "prompt" || agentEvent.type === "toolDone" ? "now" : undefined;
}
