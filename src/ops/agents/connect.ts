import { RegistryClient } from "../../client/registry_client.ts";
import type { Context } from "../context.ts";

/** Runs `work` on the bus's agents: those of the daemon on a socket that the user named, else those of the store. */
export async function withAgents<T>(context: Context, work: (api: RegistryClient) => Promise<T>): Promise<T> {
  const api = await RegistryClient.open(context, context.caller, context.socket);
  try {
    return await work(api);
  } finally {
    api.close();
  }
}
