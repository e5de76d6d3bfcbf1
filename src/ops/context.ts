import type { Registry } from "../agents/registry/registry.ts";
import type { Address } from "../client/address.ts";
import { ensureDaemon } from "../client/autostart.ts";
import type { Caller } from "../platform/process/caller.ts";

/** All that an operation has from outside. `env` is that of the process which runs it, and `caller.env` the caller's. */
export interface Context extends Registry {
  caller: Caller;
  /** Where the bus's daemon listens. */
  socket: Address;
  /**
   * Takes what the caller should know besides the result, as soon as it is known. An MCP client has no flags, and reads
   * it only with the result: it gets `forTool` if that is given, and nothing if that is empty.
   */
  warn(text: string, forTool?: string): void;
}

/** Makes sure that a daemon is running or on its way, for work that an operation leaves behind. */
export function startDaemon({ socket, env }: Context): Promise<void> {
  return ensureDaemon(socket.path, env);
}
