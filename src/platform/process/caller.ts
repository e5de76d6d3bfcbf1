import type { Env } from "../env.ts";
import { BusError } from "../errors.ts";
import { absolutePath } from "../files.ts";
import { ownDirectory, ownPid } from "./own.ts";
import { type ProcessInfo, tryProcessInfo } from "./processes.ts";
import { interruption } from "./signals.ts";

const MAX_DEPTH = 64;

/** Who makes a request, as captured where it enters. Nothing below that asks this process in its place. */
export interface Caller {
  /** Its variables. */
  readonly env: Env;
  /** Its working directory; undefined if that is not known or has been removed. */
  readonly cwd: string | undefined;
  /** Its process id; undefined for a client of the socket. */
  readonly pid: number | undefined;
  /** The process that waits on its behalf, if it has no pid. Its waits end when that process does. */
  readonly proxyPid?: number;
  /** Its process, then that one's ancestors; empty if they cannot be seen. */
  processes(): ProcessInfo[];
  /** Aborts when it no longer wants the result. */
  readonly signal: AbortSignal;
}

/** This process as a caller. Signals keep their default action until `signal` is first read. */
export function thisProcess(env: Env): Caller {
  let chain: ProcessInfo[] | undefined;
  let signal: AbortSignal | undefined;
  return {
    env,
    cwd: ownDirectory(),
    pid: ownPid(),
    processes: () => chain ??= chainFrom(ownPid()),
    get signal(): AbortSignal {
      return signal ??= interruption();
    },
  };
}

/** What a caller's paths are read against. */
export type PathBase = Pick<Caller, "env" | "cwd"> & Partial<Pick<Caller, "pid">>;

/** `path` made absolute against the caller's working directory. */
export function resolvePath({ cwd, pid }: PathBase, path: string): string {
  if (pid === undefined && cwd === undefined && !path.startsWith("/")) {
    throw new BusError("no_directory", "cannot use a relative path: the caller's working directory is not known", {
      hint: "give an absolute path",
    });
  }
  return absolutePath(path, cwd);
}

/** A process, then its ancestors. */
export function chainFrom(pid: number): ProcessInfo[] {
  const chain: ProcessInfo[] = [];
  for (let info = tryProcessInfo(pid); info && chain.length < MAX_DEPTH;) {
    chain.push(info);
    info = info.parent > 0 ? tryProcessInfo(info.parent) : undefined;
  }
  return chain;
}
