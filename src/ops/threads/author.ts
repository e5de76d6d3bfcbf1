import type { Identity } from "../../agents/identity/identity.ts";
import { type CallerFlags, requireHolder, resolveCaller, type ResolvedCaller } from "../../agents/identity/resolve.ts";
import { type Destination, destinationOf } from "../../threads/destination.ts";
import { type Context, startDaemon } from "../context.ts";

/** What a request says of who makes it. */
export type AuthorInput = Pick<CallerFlags, "as" | "pid">;

/** What a request says of who makes it, and of the thread that it means. */
export type ThreadInput = Pick<CallerFlags, "as" | "pid" | "thread">;

/** A caller that has a name, and so can write and hold leases. */
export type Author = ResolvedCaller & { holder: Identity };

/** The caller as an author. Throws `no_identity` if nothing names it. */
export async function authorOf(context: Context, flags: ThreadInput): Promise<Author> {
  const resolved = await resolveCaller(context, context.caller, flags);
  return { ...resolved, holder: requireHolder(resolved) };
}

/** The thread that a caller means. If its workspace cannot be found, it is warned that `global` stands in. */
export async function destinationFor(context: Context, resolved: ResolvedCaller): Promise<Destination> {
  const destination = await destinationOf(resolved);
  if ("id" in destination && destination.fallback) {
    context.warn(`using thread global, since this pane's workspace is not known: ${destination.fallback}`);
  }
  return destination;
}

/** A workspace's thread needs a daemon, to close it when the workspace has gone. */
export async function startDaemonFor(context: Context, destination: Destination): Promise<void> {
  if ("workspace" in destination) await startDaemon(context);
}
