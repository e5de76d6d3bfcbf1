import type { AgentDetail } from "../../agents/api/methods.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import { isOneId, readIdList, whyUnlistable } from "../../agents/registry/id_list.ts";
import type { RegistryClient } from "../../client/registry_client.ts";
import { BusError } from "../../platform/errors.ts";
import type { Context } from "../context.ts";

/** The agents that a text of ids between commas names. */
export async function idsIn(context: Context, api: RegistryClient, text: string): Promise<string[]> {
  const { ids, hidden } = readIdList(text, !text || isOneId(text) ? [] : await api.ids());
  for (const id of hidden) {
    const warning = `warning: ${whyUnlistable(id)}, so that agent is not meant here`;
    context.warn(`${warning}; wait can name it with --prefix`, warning);
  }
  return ids;
}

/** The id of the caller's own record, as a list that is empty if nothing names the caller. */
export async function ownIds(context: Context, api: RegistryClient): Promise<string[]> {
  const caller = await resolveCaller(context, context.caller);
  if (caller.givenName === undefined && caller.holder) return [caller.holder.name];
  return caller.holder || caller.pane ? [await caller.recordId(api)] : [];
}

/** The agents whose ids start with `prefix`. An empty prefix, as from a variable that is not set, is refused. */
export async function agentsUnder(api: RegistryClient, prefix: string): Promise<AgentDetail[]> {
  if (!prefix) throw new BusError("usage", "--prefix is empty, and would mean every agent");
  return (await api.agents()).filter(({ id }) => id.startsWith(prefix));
}
