import type { Context } from "../../ops/context.ts";
import type { Env } from "../../platform/env.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { ownPid } from "../../platform/process/own.ts";

/** The part of an operation's context that all of a daemon's clients share. */
export interface DaemonContext extends Omit<Context, "caller" | "warn"> {
  /** Why it answers no hooks, if it does not. */
  noRelay: string | undefined;
}

/** The other end of a connection. */
export interface Client {
  /** Aborts once the client is known to have left. */
  readonly left: AbortSignal;
  /** Finds out now whether the client has left, and if so throws the reason of `left`. */
  requirePresent(): Promise<void>;
}

/** A client as a caller. It has none of the daemon's name, pane, thread or directory. */
export function callerOf(client: Client, cwd: string | undefined, daemonEnv: Env): Caller {
  return {
    // Only the daemon's own user can connect, so `~` is the same directory for both.
    env: { HOME: daemonEnv.HOME },
    cwd,
    pid: undefined,
    proxyPid: ownPid(),
    processes: () => [],
    signal: client.left,
  };
}
