import type { Agent } from "../../agents/registry/agent.ts";
import { declarationOf } from "../../agents/identity/declaration.ts";
import { hasExited } from "../../agents/status/liveness.ts";
import { findAgent, listAgents } from "../../agents/registry/records.ts";
import type { BackgroundSession } from "../../agents/registry/session_memory.ts";
import type { HostedSession } from "../../harnesses/harness.ts";
import { processRef } from "../../platform/process/processes.ts";
import type { Reader } from "../../store/table.ts";
import type { HookCall } from "../call.ts";

/**
 * Restates a call from a background host as a call of the agent whose session the host runs. The host has the variables
 * of whichever agent started it, so the session's shell commands are given the right name too. Undefined for a spare
 * session, which the host keeps ready and nobody uses yet.
 */
export async function adoptHosted(
  reader: Reader,
  call: HookCall,
  { job, movedFrom, spare, pid, status }: HostedSession,
): Promise<HookCall | undefined> {
  const { caller: { env }, event, harness } = call;
  const agents = await listAgents(reader, call.policy);
  const known = agents.find(({ memory }) => memory?.hosting?.job === job);
  const moved = known ? undefined : agents.find(({ session }) => session === movedFrom);
  const starts = event.agentEvent.type === "start";
  const id = call.id ?? (known ?? moved)?.id ?? (starts && !spare ? await freeName(reader, call) : undefined) ?? job;
  const origin = known?.memory?.hosting ?? { from: movedFrom, holderPid: holderPidOf(moved) };
  const background: BackgroundSession = { ...origin, job, status, process: processRef(pid, env) };
  const variables = { MUXBUS_ID: id, ...background.holderPid && { MUXBUS_PID: background.holderPid } };
  if (starts) harness.backgroundHost?.exportVariables(env, variables);
  if (spare && !known && (starts || event.agentEvent.type === "end")) return undefined;
  const agentEvent = starts && moved ? { type: "moved" } as const : event.agentEvent;
  return {
    ...call,
    id,
    background,
    caller: { ...call.caller, env: { ...env, ...variables } },
    event: { ...event, agentEvent },
  };
}

async function freeName(reader: Reader, { caller: { env }, policy }: HookCall): Promise<string | undefined> {
  const name = declarationOf(env).given?.name;
  const owner = name === undefined ? undefined : await findAgent(reader, name, policy);
  return !owner || owner.state === "ended" || hasExited(owner, env) ? name : undefined;
}

function holderPidOf(agent: Agent | undefined): string | undefined {
  return agent?.process && String(agent.process.pid);
}
