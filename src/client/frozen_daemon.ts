import type { Registry } from "../agents/registry/registry.ts";
import { tryProcessInfo } from "../platform/process/processes.ts";
import type { Address } from "./address.ts";
import { liveDaemon } from "./daemon_info.ts";

/** Kills the daemon if it was stopped in the middle of a commit. It would keep every writer out, and has nothing to lose. */
export function endFrozenDaemon({ socket, store, env }: Pick<Registry, "store" | "env"> & { socket: Address }): void {
  const pid = liveDaemon(socket.path, env)?.process.pid;
  if (!pid || !tryProcessInfo(pid)?.stopped || store.stoppedHolder() !== pid) return;
  try {
    Deno.kill(pid, "SIGKILL");
  } catch {
    // Another hook was quicker.
  }
}
