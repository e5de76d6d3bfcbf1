import type { AgentDetail } from "../../agents/api/methods.ts";
import { closeSpawnedPane, type EndedBy, endProgram, runsCaller } from "../../agents/control/stop.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import { findKnown, type LaunchApi, listKnown } from "../../agents/launches/known_agent.ts";
import { unknownAgent } from "../../agents/registry/records.ts";
import { releaseClaimsOf } from "../../leases/release_all.ts";
import { BusError } from "../../platform/errors.ts";
import { withAgents } from "../agents/connect.ts";
import { ownAgentId } from "../agents/own_id.ts";
import type { Context } from "../context.ts";
import { forEachAgent, type Outcomes, type Progress } from "./each_agent.ts";

// An exit is mostly waiting, but each stop also reads a screen many times a second.
const AT_ONCE = 4;

/** An agent to end. */
export interface StopInput {
  id: string;
  /** It was picked from a list of agents, so it is an agent's id even if it has the form of a pane's. */
  agentOnly?: boolean;
  /** End it even in mid-turn, and with signals if its exit command cannot be typed or has no effect. */
  force?: boolean;
}

/** An agent that was seen gone. */
export interface Stopped {
  id: string;
  by: EndedBy;
  /** The resources that it had claimed. */
  released: string[];
}

/** Ends an agent, releases its claims and closes its pane if muxbus opened that. Throws `in_turn` unless forced. */
export function stopAgent(context: Context, { id, agentOnly, force = false }: StopInput): Promise<Stopped> {
  return withAgents(context, async (api) => {
    const known = await findKnown(api, agentOnly ? id : await recordMeantBy(api, id));
    if (!known) throw unknownAgent(id);
    const { agent } = known;
    const by = await endProgram(api, known, force);
    const released = await releaseClaimsOf(context.store, { agent, agents: await api.agents() }, context.env);
    await closeSpawnedPane(api, agent);
    return { id: agent.id, by, released: [...new Set(released.map(({ hold }) => hold.resource))] };
  });
}

/** Stops each agent whose id has a prefix, but never the caller. One that cannot be stopped holds up no other. */
export async function stopAgents(
  context: Context,
  { prefix, force, ...progress }: Omit<StopInput, "id"> & { prefix: string } & Progress<Stopped>,
): Promise<Outcomes<Stopped>> {
  if (!prefix) throw new BusError("usage", "--prefix is empty", { hint: "name the agents, as in --prefix shop/" });
  const agents = await withAgents(context, (api) => othersWith(context, api, prefix));
  if (agents.length === 0) {
    throw new BusError("not_found", `no other agent's id starts with ${prefix}`, {
      hint: "`muxbus list` shows who is registered",
    });
  }
  const ids = agents.map(({ id }) => id);
  return await forEachAgent(ids, (id) => stopAgent(context, { id, agentOnly: true, force }), {
    ...progress,
    atOnce: AT_ONCE,
  });
}

async function othersWith(context: Context, api: LaunchApi, prefix: string): Promise<AgentDetail[]> {
  const own = await ownAgentId(context, api);
  return (await listKnown(api)).filter(({ id, process }) =>
    id.startsWith(prefix) && id !== own && !runsCaller(api, process)
  );
}
