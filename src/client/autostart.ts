import { belongsToAgent } from "../harnesses/variables.ts";
import { PERSONAL_PANE_VARIABLES } from "../panes/adapters.ts";
import { CALLER_VARIABLES } from "../platform/caller_variables.ts";
import type { Env } from "../platform/env.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";
import { selfCommand, startDetached } from "../platform/process/self.ts";
import { sleep } from "../platform/timers.ts";
import { isListening } from "../platform/unix_socket.ts";
import { stateDir } from "../platform/state_dir.ts";
import { busDir } from "../store/location.ts";
import { isOutdated, liveDaemon, startingPath } from "./daemon_info.ts";

const START_TAKES_MS = 5000;

/** Starts a daemon on `socket` unless a current one runs there. It does not wait, and never fails its caller. */
export async function ensureDaemon(socket: string, env: Env): Promise<void> {
  try {
    if (await isServed(socket, env)) return;
    const home = stateDir(env);
    Deno.mkdirSync(busDir(env), { recursive: true, mode: 0o700 });
    if (!claimStart(socket)) return;
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !isPersonal(name)));
    const command = [...selfCommand(), "--socket", socket, "serve", "--if-needed"];
    await startDetached(command, home, { ...inherited, MUXBUS_HOME: home });
  } catch {
    // Every command works without a daemon, and the next one tries again.
  }
}

/** Whether a variable says who or where the starter is. The daemon works for everybody. */
function isPersonal(name: string): boolean {
  return CALLER_VARIABLES.includes(name) || belongsToAgent(name) || PERSONAL_PANE_VARIABLES.includes(name);
}

async function isServed(socket: string, env: Env): Promise<boolean> {
  if (!statIfPresent(socket)) return false;
  const daemon = liveDaemon(socket, env);
  if (daemon) return !isOutdated(daemon.version);
  // Its process cannot be seen from a container, and a forwarded socket has none.
  return await isListening(socket);
}

/** Waits while a daemon is starting on `socket`: the command before this one may have started it without waiting. */
export async function untilStarted(socket: string): Promise<void> {
  while (isStarting(socket)) await sleep(10);
}

function isStarting(socket: string): boolean {
  const claimedAt = statIfPresent(startingPath(socket))?.mtime?.getTime();
  return claimedAt !== undefined && Math.abs(Date.now() - claimedAt) < START_TAKES_MS;
}

function claimStart(socket: string): boolean {
  const marker = startingPath(socket);
  if (statIfPresent(marker)) {
    if (isStarting(socket)) return false;
    removeIfPresent(marker);
  }
  Deno.writeFileSync(marker, new Uint8Array(), { createNew: true, mode: 0o600 });
  return true;
}
