import type { Results } from "../../agents/api/methods.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import { hasCode } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";
import { idsIn } from "./id_list.ts";

/** The agents whose results are collected. */
export interface AckInput {
  /** Their ids, between commas. */
  ids: string;
  /** Called after each agent's commit. */
  onAcked(result: Results["agent.ack"]): void;
}

/** Makes each `done` agent idle and removes each `ended` one. It warns of the ids that have no record, and goes on. */
export function ackAgents(context: Context, { ids, onAcked }: AckInput): Promise<{ unknown: string[] }> {
  return withAgents(context, async (api) => {
    const unknown: string[] = [];
    for (const id of await idsIn(context, api, ids)) {
      try {
        onAcked(await api.call("agent.ack", { id: await recordMeantBy(api, id) }));
      } catch (error) {
        if (!hasCode(error, "not_found")) throw error;
        context.warn(error.message);
        unknown.push(id);
      }
    }
    return { unknown };
  });
}
