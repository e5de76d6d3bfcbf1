import { type Env, setting } from "../platform/env.ts";
import { absolutePath } from "../platform/files.ts";
import { ownDirectory } from "../platform/process/own.ts";
import { busDir } from "../store/location.ts";

/** Where a daemon listens. */
export interface Address {
  path: string;
  /** The user chose it, so commands should ask the daemon there if one answers. */
  named: boolean;
}

/** The socket that `--socket` or the environment names, else the state directory's own. */
export function socketAddress(env: Env, flag?: string): Address {
  const named = flag || setting(env, "SOCKET", "HERDLET");
  return named
    ? { path: absolutePath(named, ownDirectory()), named: true }
    : { path: defaultSocket(env), named: false };
}

/** The state directory's own socket. */
export function defaultSocket(env: Env): string {
  return `${busDir(env)}/bus.sock`;
}
