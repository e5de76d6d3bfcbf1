import type { Results } from "../../agents/api/methods.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import { hasCode } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";
import { agentsUnder, idsIn } from "./id_list.ts";

/** The agents whose results are collected. */
export interface AckInput {
  /** Their ids, between commas. */
  ids?: string;
  /** Also every agent whose id starts with this. */
  prefix?: string;
  /** Called after each agent's commit. */
  onAcked(result: Results["agent.ack"]): void;
}

/**
 * Makes each `done` agent idle, removes each `ended` one and clears each failure. It warns of the ids that have no
 * record, and goes on.
 */
export function ackAgents(context: Context, { ids = "", prefix, onAcked }: AckInput): Promise<{ unknown: string[] }> {
  return withAgents(context, async (api) => {
    const unknown: string[] = [];
    const named = await idsIn(context, api, ids);
    const found = prefix === undefined ? [] : (await agentsUnder(api, prefix)).map(({ id }) => id);
    if (prefix && found.length === 0) context.warn(`no agent's id starts with ${prefix}`);
    for (const id of new Set([...named, ...found])) {
      try {
        onAcked(await api.call("agent.ack", { id: named.includes(id) ? await recordMeantBy(api, id) : id }));
      } catch (error) {
        if (!hasCode(error, "not_found")) throw error;
        if (!named.includes(id)) continue;
        context.warn(error.message);
        unknown.push(id);
      }
    }
    return { unknown };
  });
}
