import type { Env } from "../platform/env.ts";
import { readTextIfPresent, removeIfPresent } from "../platform/files.ts";
import { probeProcess, type ProcessRef, processRef } from "../platform/process/processes.ts";
import { VERSION } from "../platform/version.ts";
import { ownPid } from "../platform/process/own.ts";
import { busDir } from "../store/location.ts";
import { defaultSocket } from "./address.ts";

/** Who serves a socket. It is kept in the socket's lock file, so that reading it takes no request to the daemon. */
export interface DaemonInfo {
  version: string;
  /** The directory of its bus, which tells one store from another. */
  home: string;
  process?: ProcessRef;
}

/** The file whose lock makes a daemon the only one on its socket. */
export function lockPath(socket: string): string {
  return `${socket}.lock`;
}

/** The file that says a daemon is about to start, so that fifty hooks at once do not start fifty. */
export function startingPath(socket: string): string {
  return `${socket}.starting`;
}

/** Says that this process serves `socket`. */
export function writeDaemonInfo(socket: string, env: Env): void {
  const daemonInfo: DaemonInfo = { version: VERSION, home: busDir(env), process: processRef(ownPid(), env) };
  Deno.writeTextFileSync(lockPath(socket), JSON.stringify(daemonInfo));
  Deno.writeTextFileSync(`${socket}.pid`, `${ownPid()}\n`, { mode: 0o600 });
  removeIfPresent(startingPath(socket));
}

/** Removes the pid file. The lock file stays, since another daemon may be waiting for its lock. */
export function removeDaemonInfo(socket: string): void {
  removeIfPresent(`${socket}.pid`);
}

/** The daemon of `socket`, if it is proved to be alive. */
export function liveDaemon(socket: string, env: Env): Required<DaemonInfo> | undefined {
  try {
    const { version, home, process } = JSON.parse(readTextIfPresent(lockPath(socket)) ?? "") as DaemonInfo;
    return process && probeProcess(process, env) === "alive" ? { version: String(version), home, process } : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a daemon has this store, by whatever path each has named it. */
export function hasOwnStore(daemon: DaemonInfo | undefined, env: Env): boolean {
  if (!daemon) return false;
  const own = busDir(env);
  try {
    return daemon.home === own || Deno.realPathSync(daemon.home) === Deno.realPathSync(own);
  } catch {
    // One of them cannot be seen from here, as in a container.
    return false;
  }
}

/** Whether the last daemon on `socket` served this store, as any on the store's own socket does. */
export function servesOwnStore(socket: string, env: Env): boolean {
  try {
    return socket === defaultSocket(env) || hasOwnStore(JSON.parse(readTextIfPresent(lockPath(socket)) ?? ""), env);
  } catch {
    return false;
  }
}

/** Whether a daemon of `version` should make way for this release. */
export function isOutdated(version: string): boolean {
  const [theirs, ours] = [version, VERSION].map((text) => text.split(".").map((part) => parseInt(part) || 0));
  return (ours!.map((part, index) => part - (theirs![index] ?? 0)).find((difference) => difference !== 0) ?? 0) > 0;
}
