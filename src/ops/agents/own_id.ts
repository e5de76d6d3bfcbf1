import type { RegistryApi } from "../../agents/api/registry_api.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import type { Context } from "../context.ts";

/** The id by which the registry knows the caller. Undefined for a shell with no name, in which no agent runs. */
export async function ownAgentId(context: Context, api: RegistryApi): Promise<string | undefined> {
  const caller = await resolveCaller(context, context.caller);
  return caller.givenName ? await caller.recordId(api) : caller.holder?.name;
}
