import { type Env, firstSet } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath } from "../platform/files.ts";
import { storeUrl } from "./store_url.ts";

/** The absolute path of the bus's state directory. */
export function stateDir(env: Env): string {
  const path = firstSet(env, "MUXBUS_HOME", "BERMUDA_STATE_DIR")?.value ?? "~/.muxbus";
  // A quoted or cron-set "~/x" reaches us unexpanded. Taken literally, it would be another bus in every directory.
  if (path !== "~" && !path.startsWith("~/")) return absolutePath(path).replace(/(?<=.)\/+$/, "");
  if (!env.HOME) {
    throw new BusError("no_home", "HOME is not set", { hint: "set it, or set MUXBUS_HOME to the state directory" });
  }
  return env.HOME + path.slice(1);
}

/** Where the bus's daemon keeps its socket, locks and log. Each server has its own, inside the state directory. */
export function busDir(env: Env): string {
  const url = storeUrl(env);
  if (url === undefined) return stateDir(env);
  // FNV-1a: short, because a socket's path is limited to about 100 bytes.
  let hash = 0x811c9dc5;
  for (const char of url) hash = Math.imul(hash ^ char.charCodeAt(0), 0x01000193);
  return `${stateDir(env)}/kv-${(hash >>> 0).toString(36)}`;
}
