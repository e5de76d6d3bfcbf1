import { deathOf } from "../../agents/liveness.ts";
import { type AgentDetail, unknownAgent } from "../../agents/methods.ts";
import { placeOf } from "../../agents/overview.ts";
import type { Bus } from "../../daemon/bus.ts";
import { paneFromId, type PaneRef, samePane } from "../../panes/pane.ts";
import { BusError } from "../../platform/errors.ts";
import type { Flag } from "../definition.ts";
import { required, textFlag } from "../flags.ts";

/** `--id` on a command that needs a pane. */
export const TARGET_FLAG: Flag<string> = required(textFlag("ID", "The agent, or a pane's id such as %7", "agent"));

/** The pane that a command is aimed at. */
export interface Target {
  pane: PaneRef;
  /** The agent that is meant, or the one in a pane that was named by its id. */
  agent?: AgentDetail;
  /** It was named by its pane's id, so whatever runs there is meant. */
  raw: boolean;
}

/** The pane of the agent `id`, or the pane with that id. */
export async function findTarget(bus: Bus, id: string): Promise<Target> {
  const { env } = bus.registry;
  const [agent, raw] = [await bus.find(id), paneFromId(id, env)];
  const pane = agent && placeOf(agent, env);
  // An agent with no name of its own goes by its pane's id, but only on the server where it reported.
  if (pane && (!raw || samePane(pane, raw) || !env.TMUX)) return { pane, agent, raw: false };
  if (raw) return { pane: raw, agent: await occupantOf(bus, raw), raw: true };
  if (!agent) throw unknownAgent(id);
  throw new BusError("no_pane", `${id} has no pane`, {
    hint: `give it one with \`muxbus report --id ${id} --pane PANE\``,
  });
}

async function occupantOf(bus: Bus, pane: PaneRef): Promise<AgentDetail | undefined> {
  const { env } = bus.registry;
  const there = (await bus.agents()).filter((agent) => {
    const place = placeOf(agent, env);
    return place && samePane(place, pane) && !deathOf(agent, undefined, env);
  });
  return there.sort((a, b) => b.updated - a.updated)[0];
}
