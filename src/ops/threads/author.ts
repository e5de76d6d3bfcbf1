import type { Identity } from "../../agents/identity/identity.ts";
import { requireHolder, resolveCaller } from "../../agents/identity/resolve.ts";
import { type Destination, findDestination } from "../../threads/destination.ts";
import { type Context, startDaemon } from "../context.ts";

/** Who the caller writes and holds leases as. Throws `no_identity` if nothing names it. */
export async function authorOf(context: Context, as: string | undefined): Promise<Identity> {
  return requireHolder(await resolveCaller(context, context.caller, { as }));
}

/** The thread that the caller means. If its workspace cannot be found, it is warned that `global` stands in. */
export async function destinationOf(context: Context, thread: string | undefined): Promise<Destination> {
  const destination = await findDestination(context.caller.env, thread);
  if ("id" in destination && destination.fallback) {
    context.warn(`using thread global, since this pane's workspace is not known: ${destination.fallback}`);
  }
  return destination;
}

/** A workspace's thread needs a daemon, to close it when the workspace has gone. */
export async function startDaemonFor(context: Context, destination: Destination): Promise<void> {
  if ("workspace" in destination) await startDaemon(context);
}
