import type { Results } from "../../agents/api/methods.ts";
import type { RegistryApi } from "../../agents/api/registry_api.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";

/** One agent: the caller, unless an id is given. */
export interface RecordInput {
  id?: string;
}

/** An agent's record. Throws `not_found`. */
export function getAgent(context: Context, { id }: RecordInput): Promise<Results["agent.get"]> {
  return withAgents(context, async (api) => {
    return await api.call("agent.get", { id: id ? await recordMeantBy(api, id) : await callersId(context, api) });
  });
}

/** Forgets an agent. Throws `not_found`. */
export function forgetAgent(context: Context, { id }: RecordInput): Promise<Results["agent.remove"]> {
  return withAgents(
    context,
    async (api) => await api.call("agent.remove", { id: id || await callersId(context, api) }),
  );
}

async function callersId(context: Context, api: RegistryApi): Promise<string> {
  return await (await resolveCaller(context, context.caller)).recordId(api);
}
