import type { Agent } from "../../agents/registry/agent.ts";
import { namedCaller, nameOfPane } from "../../agents/identity/identity.ts";
import { hasExited } from "../../agents/status/liveness.ts";
import { agentInPane, findAgent, listAgents } from "../../agents/registry/records.ts";
import { currentPane, samePane } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import type { Reader } from "../../store/table.ts";
import type { HookCall } from "../call.ts";
import { judgeRole, knownRole, type SessionRole } from "./session_role.ts";
import type { HookLocation } from "./location.ts";

const SHORT_ID = 8;

/** Whom a hook call speaks for. */
export interface HookAgent {
  id: string;
  agent: Agent | undefined;
  role: Exclude<SessionRole, "stranger">;
  /** Where to record it, when that was looked up. Otherwise the record stays where it is. */
  hookLocation?: Pick<HookLocation, "place" | "workspace" | "process" | "host">;
  /** The agent whose variables it inherited, which should remember it as a stranger. */
  mistakenFor?: Agent;
}

/** The speaker is not known without {@link HookLocation}. */
export const NEEDS_LOCATION: unique symbol = Symbol("look closer");

/** Finds the record that an event belongs to. Undefined if nothing names it. */
export async function findHookAgent(
  reader: Reader,
  call: HookCall,
  hookLocation: HookLocation | undefined,
): Promise<HookAgent | typeof NEEDS_LOCATION | undefined> {
  const { caller: { env }, event, policy } = call;
  const claimed = await claimedRecord(reader, call, hookLocation);
  if (!claimed) return undefined;
  const { id, agent } = claimed;
  const known = knownRole(event, agent);
  // No other program can pass for a hosted session, so only a replaced session is not the agent's own.
  if (call.hosting) return { id, agent, role: known === "late" ? "late" : "own" };
  if (known === "stranger") return await bySession(reader, call);
  // A prompt is the moment to notice that the agent was started again, or elsewhere.
  const unsettled = event.agentEvent.type === "prompt" && agent &&
    (hasExited(agent, env) || !isWhereItSays(agent, env));
  if (known && !unsettled) return { id, agent, role: known };
  if (event.subagent) return undefined;
  if (!hookLocation) return NEEDS_LOCATION;
  const role = judgeRole(event, agent, hookLocation.evidence(agent));
  if (role === "stranger") {
    const hookAgent = await bySession(reader, call);
    return hookAgent && { ...hookAgent, mistakenFor: agent };
  }
  // An agent that another started in its own pane, under another name, is not the one who reads what is typed there.
  const occupant = hookLocation.place && await agentInPane(reader, hookLocation.place, policy);
  const evidence = occupant && occupant.id !== id ? hookLocation.evidence(occupant) : undefined;
  const lodger = evidence && (evidence.nested || (evidence.incumbentAlive && !evidence.inPane));
  return { id, agent, role, hookLocation: lodger ? { workspace: hookLocation.workspace } : hookLocation };
}

async function claimedRecord(
  reader: Reader,
  call: HookCall,
  hookLocation: HookLocation | undefined,
): Promise<Pick<HookAgent, "id" | "agent"> | undefined> {
  const { caller: { env }, policy } = call;
  const inherited = currentPane(env);
  const name = call.id ?? namedCaller(env)?.identity.name;
  const named = name === undefined ? undefined : await findAgent(reader, name, policy);
  // A name that came along with another pane's variables belongs to the agent in that pane.
  const borrowed = hookLocation?.misled && named?.place && inherited && samePane(named.place, inherited);
  if (name !== undefined && !borrowed) return { id: name, agent: named };
  const pane = hookLocation ? hookLocation.place : inherited;
  if (!pane) return await paneless(reader, call, hookLocation);
  const occupant = await agentInPane(reader, pane, policy);
  if (occupant && !hasExited(occupant, env)) return { id: occupant.id, agent: occupant };
  const id = nameOfPane(pane, env);
  return { id, agent: await findAgent(reader, id, policy) };
}

/** An agent with neither name nor pane keeps the id of its first session for as long as its program runs. */
async function paneless(
  reader: Reader,
  call: HookCall,
  hookLocation: HookLocation | undefined,
): Promise<Pick<HookAgent, "id" | "agent"> | undefined> {
  const { session } = call.event;
  const own = await bySession(reader, call);
  if (own?.agent) return own;
  const others = (await listAgents(reader, call.policy)).filter(({ place, memory }) => memory && !place);
  const program = hookLocation?.process;
  const agent =
    others.find(({ session: current, memory }) =>
      session && [current, ...memory!.retired, ...memory!.guests].includes(session)
    ) ?? others.find(({ process, state }) =>
      program && state !== "ended" && process?.pid === program.pid && process.started === program.started &&
      process.space === program.space
    );
  return agent ? { id: agent.id, agent } : own;
}

/** The record that goes by its session's id. Ids made in the same minute may begin alike, so a clash takes the whole. */
async function bySession(reader: Reader, { event, policy }: HookCall): Promise<HookAgent | undefined> {
  const { session } = event;
  if (!session) return undefined;
  const role = event.agentEvent.type === "child" && event.agentEvent.parent ? "guest" : "own";
  const short = await findAgent(reader, session.slice(0, SHORT_ID), policy);
  if (!short?.session || short.session === session) return { id: session.slice(0, SHORT_ID), agent: short, role };
  return { id: session, agent: await findAgent(reader, session, policy), role };
}

function isWhereItSays({ place }: Agent, env: Env): boolean {
  const pane = currentPane(env);
  return !pane || !place || samePane(place, pane);
}
