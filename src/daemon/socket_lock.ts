import type { Env } from "../platform/env.ts";
import { BusError, describeError } from "../platform/errors.ts";
import { FileLock } from "../platform/file_lock.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";
import { probeProcess, type ProcessRef } from "../platform/process/processes.ts";
import { sleep } from "../platform/timers.ts";
import { isForbidden, isListening, listenSocket, requireSocketAccess, sandboxed } from "../platform/unix_socket.ts";
import { untilStarted } from "../client/autostart.ts";
import { isOutdated, liveDaemon, lockPath, removeDaemonInfo, writeDaemonInfo } from "../client/daemon_info.ts";

const LOCK_WAIT_MS = 1000;
const STOP_WAIT_MS = 3000;

/** The sole right to serve a socket. */
export interface SocketLock {
  listener: Deno.Listener;
  /** Whether the socket's path still leads here. */
  isIntact(): boolean;
  /** Removes the socket, unless another daemon has replaced it. The listener ends with the process. */
  release(): void;
}

/** Becomes the daemon of `socket`, in place of an older release or a dead one. Throws `already_running`. */
export async function lockSocket(socket: string, env: Env): Promise<SocketLock> {
  const running = liveDaemon(socket, env);
  if (running && (isOutdated(running.version) || !statIfPresent(socket))) await stopProcess(running.process, env);
  else if (running) throw alreadyRunning(socket);
  const listener = await listen(socket);
  const inode = Deno.statSync(socket).ino;
  const isIntact = (): boolean => statIfPresent(socket)?.ino === inode;
  try {
    writeDaemonInfo(socket, env);
  } catch (error) {
    removeIfPresent(socket);
    if (isForbidden(error)) throw sandboxed(`listening on ${socket}`);
    throw new BusError("cannot_listen", `cannot listen on ${socket}: ${describeError(error).split(": writefile")[0]}`, {
      hint: "free some space on its disk, or choose another path with --socket",
    });
  }
  return {
    listener,
    isIntact,
    release: (): void => {
      // The listener is not closed, since closing removes whatever is at its path, which may be a relative one.
      if (!isIntact()) return;
      removeDaemonInfo(socket);
      removeIfPresent(socket);
    },
  };
}

/** Ends the daemon of `socket`, also one that is only just starting. Returns its pid, if there was one. */
export async function stopDaemon(socket: string, env: Env): Promise<number | undefined> {
  await untilStarted(socket);
  const daemon = liveDaemon(socket, env);
  if (daemon) await stopProcess(daemon.process, env);
  else await requireSocketAccess(socket);
  if (daemon || !await isListening(socket)) return daemon?.process.pid;
  throw new BusError("foreign_daemon", `the daemon on ${socket} is not a muxbus process that can be seen from here`, {
    hint: "stop it where it runs",
  });
}

/** Ends a daemon and waits until it has gone. A slow daemon is killed, which is safe since all its data is stored. */
async function stopProcess(process: ProcessRef, env: Env): Promise<void> {
  const alive = (): boolean => probeProcess(process, env) === "alive";
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    try {
      if (alive()) Deno.kill(process.pid, signal);
    } catch (error) {
      if (alive()) throw error;
    }
    for (let waited = 0; waited < STOP_WAIT_MS && alive(); waited += 10) await sleep(10);
  }
}

// Kept for the life of the process: a file that is collected as garbage is closed, which would release its lock.
const heldLocks: FileLock[] = [];

async function listen(socket: string): Promise<Deno.Listener> {
  try {
    const lock = new FileLock(lockPath(socket));
    heldLocks.push(lock);
    if (!await lock.acquire(LOCK_WAIT_MS)) throw alreadyRunning(socket);
    // Another program's daemon, or a forwarded socket, holds no lock.
    if (await isListening(socket)) throw alreadyRunning(socket);
    if (statIfPresent(socket)?.isSocket === false) throw new Error("something that is no socket is there");
    removeIfPresent(socket);
    return await listenSocket(socket);
  } catch (error) {
    if (error instanceof BusError) throw error;
    throw new BusError("cannot_listen", `cannot listen on ${socket}: ${describeError(error)}`, {
      hint: "choose another path with --socket",
    });
  }
}

function alreadyRunning(socket: string): BusError {
  return new BusError("already_running", `a daemon is already running on ${socket}`);
}
