import { openRegistry } from "../agents/registry/registry.ts";
import type { Env } from "../platform/env.ts";
import { describeError, hasCode } from "../platform/errors.ts";
import { sleep } from "../platform/timers.ts";
import { VERSION } from "../platform/version.ts";
import { busDir } from "../store/location.ts";
import type { Store } from "../store/store.ts";
import { doChores } from "./chores/chores.ts";
import type { DaemonContext } from "./socket/client.ts";
import { serveConnection } from "./socket/connection.ts";
import { type Log, openLog } from "./log.ts";
import { StoreWatcher } from "./chores/store_watcher.ts";
import { whyNoRelay } from "./relay/caller.ts";
import { runRelay } from "./relay/relay.ts";
import { lockSocket, type SocketLock } from "./socket_lock.ts";

const SELF_CHECK_MS = 2000;
const ACCEPT_RETRY_MS = 100;

/** How to run the daemon. */
export interface ServeOptions {
  env: Env;
  socket: string;
  /** Stops it. */
  signal: AbortSignal;
  /** It accepts connections from now on. */
  onListening(): void;
}

/** Serves the socket, answers hooks and does the chores, until it is stopped or its socket or store is taken away. */
export async function serve(store: Store, { env, socket, signal, onListening }: ServeOptions): Promise<void> {
  const registry = openRegistry(store, env);
  // A store that cannot be used is refused before any client is let in.
  await store.read(() => {});
  const log = openLog(busDir(env));
  const socketLock = await lockSocket(socket, env);
  const stopped = new AbortController();
  try {
    log(`muxbus ${VERSION} listens on ${socket}`);
    onListening();
    const daemon = { ...registry, socket: { path: socket, named: false }, noRelay: whyNoRelay(env) };
    void accept(socketLock, daemon, log, stopped.signal);
    if (!daemon.noRelay) void runRelay(daemon, { log, isWanted: socketLock.isIntact, signal: stopped.signal });
    const watcher = new StoreWatcher();
    void watcher.run(store, stopped.signal);
    doChores(registry, watcher, log, stopped.signal).catch((error: unknown) =>
      log(`no chores: ${describeError(error)}`)
    );
    log(`stopping: ${await reasonToStop(socketLock, watcher, signal)}`);
  } finally {
    stopped.abort();
    socketLock.release();
  }
}

async function accept(socketLock: SocketLock, daemon: DaemonContext, log: Log, stopped: AbortSignal): Promise<void> {
  while (!stopped.aborted) {
    try {
      serveConnection(await socketLock.listener.accept(), daemon)
        .catch((error: unknown) => log(`dropped a client: ${describeError(error)}`));
    } catch (error) {
      // Out of file descriptors, most likely: some client will leave.
      if (!stopped.aborted) log(`could not accept a client: ${describeError(error)}`);
      await sleep(ACCEPT_RETRY_MS);
    }
  }
}

async function reasonToStop(socketLock: SocketLock, watcher: StoreWatcher, signal: AbortSignal): Promise<string> {
  while (true) {
    await sleep(SELF_CHECK_MS, signal);
    if (signal.aborted) return describeError(signal.reason);
    if (hasCode(watcher.failure, "store_removed", "store_newer")) return watcher.failure.message;
    if (!socketLock.isIntact()) return "its socket was removed";
  }
}
