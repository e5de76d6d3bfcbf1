import { type Env, firstSet } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath } from "../platform/files.ts";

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
