// Which record a session is. The first row that applies decides, anew for each call.
//
// | There is a live record…                                                | The session                           |
// | ---------------------------------------------------------------------- | ------------------------------------- |
// | of the coding agent's session that the request names                   | is that agent                         |
// | whose program is the client, or the client's launcher                  | is that agent                         |
// | with no program, and with the client's session, pane or name           | is that agent                         |
// | that this server has made                                              | keeps it                              |
// | of none of these                                                       | gets one, in the pane if that is free |
//
// A record that a server has made is never another server's, so two sessions of one editor are two agents.
import { type Declaration, declarationOf } from "../agents/identity/declaration.ts";
import { idForPane } from "../agents/identity/record_ids.ts";
import { type Agent, MCP_KIND } from "../agents/registry/agent.ts";
import { saveBeliefs } from "../agents/registry/beliefs.ts";
import { applyReport, listAgents, removeAgent } from "../agents/registry/records.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { type HookLocation, isNested } from "../hook/attribution/location.ts";
import type { Context } from "../ops/context.ts";
import { type PaneRef, samePane } from "../panes/pane.ts";
import { MINUTE } from "../platform/duration.ts";
import { probeProcess, type ProcessRef, sameProcess } from "../platform/process/processes.ts";
import type { Transaction } from "../store/table.ts";
import type { Client } from "./client.ts";

/** What tells a session's record. */
export interface Signs {
  client: Client;
  /** This server's process. */
  server: ProcessRef;
  location: HookLocation;
}

/** Finds the session's record, or makes one. */
export async function recordOf(tx: Transaction, context: Context, signs: Signs): Promise<Agent> {
  const { env, policy } = context;
  const declared = declarationOf(context.caller.env);
  const agents = await listAgents(tx, policy);
  const live = agents.filter((agent) => agent.state !== "ended" && !hasExited(agent, env));
  const own = agents.find((agent) => isMadeBy(agent, signs.server));
  const joined = agentOfClient(live.filter(({ agent }) => agent !== MCP_KIND), context, declared, signs);
  if (own && joined) await removeAgent(tx, own);
  if (joined) return joined;
  if (own && live.includes(own)) {
    return tx.now - own.updated < MINUTE ? own : await applyReport(tx, { id: own.id }, policy);
  }

  const pane = paneOfClient(signs.location);
  const place = live.some((agent) => isIn(agent, pane)) ? undefined : pane;
  const given = declared.given?.name;
  const id = own?.id ?? (place && !given ? idForPane(agents, place, env) : freeId(live, given ?? signs.client.name));
  // Nothing of an agent that had this id before may pass to the new one.
  const former = agents.find((agent) => agent.id === id);
  if (former) await removeAgent(tx, former);
  saveBeliefs(tx, id, { facts: [], events: [] });
  const fields = { state: "idle", agent: MCP_KIND, message: signs.client.name, cwd: context.caller.cwd };
  const namesakeOf = id === given ? undefined : given;
  return await applyReport(tx, { id, ...fields, place, process: signs.server, namesakeOf }, policy);
}

/** Whether a record stands for the session of `server` alone. */
export function isMadeBy({ agent, process }: Agent, server: ProcessRef): boolean {
  return agent === MCP_KIND && sameProcess(process, server);
}

function agentOfClient(
  agents: Agent[],
  { caller, env }: Context,
  declared: Declaration,
  { client: { session }, location }: Signs,
): Agent | undefined {
  const chain = caller.processes().slice(1);
  const isClient = (program: ProcessRef | undefined): boolean =>
    program !== undefined && chain.some(({ pid }) => pid === program.pid) && !isNested(chain, program.pid) &&
    probeProcess(program, env) === "alive";
  const [name, pane] = [declared.given?.name, paneOfClient(location)];
  const unplaced = agents.filter(({ process }) => !process);
  return agents.find((agent) => session && (agent.session === session || agent.memory?.guests.includes(session))) ??
    agents.find(({ memory }) => isClient(memory?.hosting?.process)) ??
    agents.find(({ process }) => isClient(process)) ??
    unplaced.find((agent) => agent.session === declared.session) ??
    unplaced.find((agent) => name ? agent.id === name && (!agent.place || isIn(agent, pane)) : isIn(agent, pane));
}

// An editor that was started from a pane has its variables, but does not run in it.
function paneOfClient({ place, host, hasForeignVariables }: HookLocation): PaneRef | undefined {
  return host === undefined && !hasForeignVariables ? place : undefined;
}

function isIn({ place }: Agent, pane: PaneRef | undefined): boolean {
  return Boolean(place && pane && samePane(place, pane));
}

function freeId(live: Agent[], name: string): string {
  let id = name;
  for (let number = 2; live.some((agent) => agent.id === id); number++) id = `${name}-${number}`;
  return id;
}
