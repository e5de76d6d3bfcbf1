import { paneFromId, type PaneRef, samePane } from "../../panes/pane.ts";
import { BusError } from "../../platform/errors.ts";
import { hasExited } from "../status/liveness.ts";
import { type AgentDetail } from "../api/methods.ts";
import { paneOf } from "../registry/agent.ts";
import { unknownAgent } from "../registry/records.ts";
import { occupantsOf, type RegistryApi } from "../api/registry_api.ts";

/** The pane that a command is aimed at. */
export interface Target {
  /** What the user called it. */
  id: string;
  pane: PaneRef;
  /** The agent that is meant, or the one in a pane that was named by its id. */
  agent?: AgentDetail;
  /** It was named by its pane's id, so whatever runs there is meant. */
  raw: boolean;
}

/** The pane of the agent `id`, or the pane with that id. */
export async function findTarget(api: RegistryApi, id: string): Promise<Target> {
  const { env } = api.registry;
  const [agent, raw] = [await api.find(id), paneFromId(id, env)];
  const pane = agent && paneOf(agent, env);
  // An agent with no name of its own goes by its pane's id, but only on the server where it reported.
  if (pane && (!raw || samePane(pane, raw) || !env.TMUX)) return { id, pane, agent, raw: false };
  if (raw) {
    const occupant = (await occupantsOf(api, raw)).find((each) => !hasExited(each, env));
    return { id, pane: raw, agent: occupant, raw: true };
  }
  if (!agent) throw unknownAgent(id);
  throw new BusError("no_pane", `${id} has no pane`, {
    hint: `give it one with \`muxbus report --id ${id} --pane PANE\``,
  });
}
