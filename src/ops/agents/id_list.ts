import { isOneId, readIdList, whyUnlistable } from "../../agents/registry/id_list.ts";
import type { RegistryClient } from "../../client/registry_client.ts";
import type { Context } from "../context.ts";

/** The agents that a text of ids between commas names. */
export async function idsIn(context: Context, api: RegistryClient, text: string): Promise<string[]> {
  const { ids, hidden } = readIdList(text, !text || isOneId(text) ? [] : await api.ids());
  for (const id of hidden) {
    context.warn(`warning: ${whyUnlistable(id)}, so that agent is not meant here; wait can name it with --prefix`);
  }
  return ids;
}
