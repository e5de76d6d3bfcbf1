import { type Env, firstSet } from "./env.ts";
import { BusError } from "./errors.ts";
import { absolutePath, expandHome, startsAtHome } from "./files.ts";
import { ownDirectory } from "./process/own.ts";

/** The variables that name the state directory, in order of precedence. */
export const HOME_VARIABLES: readonly string[] = ["MUXBUS_HOME", "BERMUDA_STATE_DIR"];

/** The state directory as the variables spell it, less any slash at its end. */
export function spelledStateDir(env: Env): string {
  return firstSet(env, ...HOME_VARIABLES)?.value.replace(/(?<=.)\/+$/, "") ?? "~/.muxbus";
}

/** The absolute path of the bus's state directory. */
export function stateDir(env: Env): string {
  const path = spelledStateDir(env);
  // Taken literally, "~/x" would be another bus in every directory.
  if (!startsAtHome(path)) return absolutePath(path, ownDirectory());
  if (!env.HOME) {
    throw new BusError("no_home", "HOME is not set", { hint: "set it, or set MUXBUS_HOME to the state directory" });
  }
  return expandHome(path, env);
}
