import { type AgentDetail, unknownAgent } from "../../agents/methods.ts";
import { placeOf } from "../../agents/overview.ts";
import type { Bus } from "../../daemon/bus.ts";
import { paneFromId, type PaneRef } from "../../panes/pane.ts";
import { BusError } from "../../platform/errors.ts";
import type { Flag } from "../definition.ts";
import { required, textFlag } from "../flags.ts";

/** `--id` on a command that needs a pane. */
export const TARGET_FLAG: Flag<string> = required(textFlag("ID", "The agent, or a pane's id such as %7", "agent"));

/** The pane that a command is aimed at. */
export interface Target {
  pane: PaneRef;
  /** Absent for a raw pane id that no agent has as its name. */
  agent?: AgentDetail;
}

/** The pane of the agent `id`, or the pane with that id. */
export async function findTarget(bus: Bus, id: string): Promise<Target> {
  const { env } = bus.registry;
  const agent = await bus.find(id);
  const pane = (agent && placeOf(agent, env)) ?? paneFromId(id, env);
  if (pane) return { pane, agent };
  if (!agent) throw unknownAgent(id);
  throw new BusError("no_pane", `${id} has no pane`, {
    hint: `give it one with \`muxbus report --id ${id} --pane PANE\``,
  });
}
