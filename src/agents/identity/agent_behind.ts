import { AGENT_MARKS } from "../../harnesses/variables.ts";
import { firstSet } from "../../platform/env.ts";
import type { Caller } from "../../platform/process/caller.ts";
import type { Reader } from "../../store/table.ts";
import type { Agent } from "../registry/agent.ts";
import { agentInPane, findAgent, listAgents } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import { hasExited } from "../status/liveness.ts";
import { declarationOf } from "./declaration.ts";

/**
 * The record of the agent that runs a command, whatever name the command gives: that of its session, else of its pane,
 * else of the name in its variables, else of the name `as`.
 */
export async function agentBehind(
  reader: Reader,
  { caller, env, policy }: Pick<Registry, "env" | "policy"> & { caller: Caller },
  as: string | undefined,
): Promise<Agent | undefined> {
  const { given, session, pane } = declarationOf(caller.env);
  const occupant = pane && await agentInPane(reader, pane, policy);
  const others = session && occupant?.session !== session ? await listAgents(reader, policy) : [];
  const ofSession = others.filter((agent) => agent.session === session && agent.state !== "ended");
  if (ofSession.length > 0) return ofSession.find(({ id }) => id === given?.name) ?? ofSession[0];
  if (occupant && !hasExited(occupant, env)) return occupant;
  const named = given && await findAgent(reader, given.name, policy);
  return named ?? (as?.trim() ? await findAgent(reader, as.trim(), policy) : undefined);
}

/** Whether a caller has the variables that a coding agent gives to its shell tool. */
export function hasAgentVariables({ env }: Caller): boolean {
  return Boolean(firstSet(env, ...AGENT_MARKS) ?? declarationOf(env).session);
}
