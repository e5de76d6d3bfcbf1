import type { Context } from "../../ops/context.ts";
import type { Env } from "../../platform/env.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { ownPid } from "../../platform/process/own.ts";

/**
 * The pid of a client that gives none. An empty one would match every shell of the same name, and one for each
 * connection would keep a client that connects for each request from releasing.
 */
export const DEFAULT_PID: string = "socket";

/** The part of an operation's context that all of a daemon's clients share. */
export type DaemonContext = Omit<Context, "caller" | "warn">;

/** The other end of a connection. */
export interface Client {
  /** Aborts once the client is known to have left. */
  readonly left: AbortSignal;
  /** Finds out now whether the client has left, and if so throws the reason of `left`. */
  requirePresent(): Promise<void>;
}

/** What a request says of its client besides a name. */
export interface ClientFacts {
  pid?: string;
  cwd?: string;
}

/** A client as a caller. It has none of the daemon's name, pane, thread or directory. */
export function callerOf(client: Client, { pid = DEFAULT_PID, cwd }: ClientFacts, daemonEnv: Env): Caller {
  return {
    // Only the daemon's own user can connect, so `~` is the same directory for both.
    env: { MUXBUS_PID: pid, HOME: daemonEnv.HOME },
    cwd,
    pid: undefined,
    proxyPid: ownPid(),
    processes: () => [],
    signal: client.left,
  };
}
