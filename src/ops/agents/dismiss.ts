import type { AgentRow } from "../../agents/status/overview.ts";
import { BusError } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";

/** An agent as a list showed it. */
export interface DismissInput extends Pick<AgentRow, "id" | "position"> {
  isDead: boolean;
}

/**
 * Forgets a dead agent, or acknowledges a live one's answer or failure. Throws if the agent has reported since the list
 * was read: it may be back, or have failed in a way that nobody has seen.
 */
export function dismissAgent(context: Context, { id, position, isDead }: DismissInput): Promise<void> {
  return withAgents(context, async (api) => {
    const agent = await api.find(id);
    if (!agent) return;
    if (agent.position !== position) throw new BusError("not_chosen", `kept ${id}, which has just reported`);
    await api.call(isDead ? "agent.remove" : "agent.ack", { id });
  });
}
