import { type Env, firstSet } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath, expandHome, startsAtHome } from "../platform/files.ts";
import { fingerprint } from "../platform/fingerprint.ts";
import { ownDirectory } from "../platform/process/own.ts";
import { storeUrl } from "./store_url.ts";

/** The variables that name the state directory, in order of precedence. */
export const HOME_VARIABLES: readonly string[] = ["MUXBUS_HOME", "BERMUDA_STATE_DIR"];

/** The absolute path of the bus's state directory. */
export function stateDir(env: Env): string {
  const path = firstSet(env, ...HOME_VARIABLES)?.value ?? "~/.muxbus";
  // Taken literally, "~/x" would be another bus in every directory.
  if (!startsAtHome(path)) return absolutePath(path, ownDirectory()).replace(/(?<=.)\/+$/, "");
  if (!env.HOME) {
    throw new BusError("no_home", "HOME is not set", { hint: "set it, or set MUXBUS_HOME to the state directory" });
  }
  return expandHome(path, env);
}

/** Where the bus's daemon keeps its socket, locks and log. Each server has its own, inside the state directory. */
export function busDir(env: Env): string {
  const url = storeUrl(env);
  if (url === undefined) return stateDir(env);
  // Short, because a socket's path is limited to about 100 bytes.
  return `${stateDir(env)}/kv-${fingerprint(url).toString(36)}`;
}
