// A session is the agent that its client already is, and only otherwise gets a record. A record that a server has made
// is never another server's, so two sessions of one editor are two agents.
import { declarationOf } from "../agents/identity/declaration.ts";
import { idForPane } from "../agents/identity/record_ids.ts";
import { type Agent, MCP_KIND } from "../agents/registry/agent.ts";
import { saveBeliefs } from "../agents/registry/beliefs.ts";
import { applyReport, listAgents, removeAgent } from "../agents/registry/records.ts";
import { hasExited } from "../agents/status/liveness.ts";
import type { HookLocation } from "../hook/attribution/location.ts";
import { forgetWant, listWants } from "../leases/notices/wants.ts";
import type { Context } from "../ops/context.ts";
import type { PaneRef } from "../panes/pane.ts";
import { MINUTE } from "../platform/duration.ts";
import { type ProcessRef, sameProcess } from "../platform/process/processes.ts";
import type { Transaction } from "../store/table.ts";
import type { Client } from "./client.ts";
import { agentOfClient, type ClientAgent, isIn } from "./client_agent.ts";

/** What tells a session's record. */
export interface Signs {
  client: Client;
  /** This server's process. */
  server: ProcessRef;
  location: HookLocation;
  /** The id of the record that the session last made. Its claims are held under that name. */
  formerId: string | undefined;
}

/** Finds the session's record, or makes one. */
export async function recordOf(tx: Transaction, context: Context, signs: Signs): Promise<ClientAgent> {
  const { env, policy } = context;
  const pane = paneOfClient(signs.location);
  const agents = await listAgents(tx, policy);
  const live = agents.filter((agent) => agent.state !== "ended" && !hasExited(agent, env));
  const own = agents.find((agent) => isMadeBy(agent, signs.server));
  const joined = agentOfClient(live.filter(({ agent }) => agent !== MCP_KIND), context, signs.client, pane);
  if (own && joined) await removeAgent(tx, own);
  if (joined) return joined;
  if (own && live.includes(own)) {
    return { agent: tx.now - own.updated < MINUTE ? own : await applyReport(tx, { id: own.id }, policy) };
  }

  const place = live.some((agent) => isIn(agent, pane)) ? undefined : pane;
  const given = declarationOf(context.caller.env).given?.name;
  const kept = own?.id ?? (live.some(({ id }) => id === signs.formerId) ? undefined : signs.formerId);
  const id = kept ?? (place && !given ? idForPane(agents, place, env) : freeId(live, given ?? signs.client.name));
  // Nothing of an agent that had this id before may pass to the new one.
  const former = agents.find((agent) => agent.id === id);
  if (former) await removeAgent(tx, former);
  saveBeliefs(tx, id, { facts: [], events: [] });
  for (const want of kept ? [] : await listWants(tx, id)) await forgetWant(tx, want);
  const fields = { state: "idle", agent: MCP_KIND, message: signs.client.name, cwd: context.caller.cwd };
  const namesakeOf = id === given ? undefined : given;
  return { agent: await applyReport(tx, { id, ...fields, place, process: signs.server, namesakeOf }, policy) };
}

/** Whether a record stands for the session of `server` alone. */
export function isMadeBy({ agent, process }: Agent, server: ProcessRef): boolean {
  return agent === MCP_KIND && sameProcess(process, server);
}

// An editor that was started from a pane has its variables, but does not run in it.
function paneOfClient({ place, host, hasForeignVariables }: HookLocation): PaneRef | undefined {
  return host === undefined && !hasForeignVariables ? place : undefined;
}

function freeId(live: Agent[], name: string): string {
  let id = name;
  for (let number = 2; live.some((agent) => agent.id === id); number++) id = `${name}-${number}`;
  return id;
}
