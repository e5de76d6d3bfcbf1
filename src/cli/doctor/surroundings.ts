import { findCaller, formatIdentity, namedCaller } from "../../agents/identity/identity.ts";
import { type Env, firstSet } from "../../platform/env.ts";
import { systemCause } from "../../platform/errors.ts";
import { listenSocket } from "../../platform/unix_socket.ts";
import { stateDir } from "../../store/state_dir.ts";
import type { Store } from "../../store/store.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";
import { nearestDirectory } from "./store.ts";

const SANDBOX_VARIABLES = ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "SANDBOX_RUNTIME", "SANDBOX"];

/** Who this shell would write as. With no usable store, only its variables are asked. */
export async function checkIdentity(store: Store | undefined, env: Env): Promise<Finding> {
  const caller = store ? await findCaller(store, env) : namedCaller(env);
  if (caller) return ok("identity", `${formatIdentity(caller.identity)}, from ${caller.nameSource}`);
  return warn(
    "identity",
    "this shell has none, so it can read but not post or claim",
    "export MUXBUS_ID=NAME, or pass --as NAME; agents get theirs from their hooks",
  );
}

/** Tries what a sandbox forbids: writing beside the store, and using a Unix socket. */
export async function checkSandbox(env: Env): Promise<Finding> {
  const sign = firstSet(env, ...SANDBOX_VARIABLES);
  const remedy =
    "run `muxbus setup` outside it and restart the agent, or let the sandbox write there and use Unix sockets";
  const { directory } = nearestDirectory(stateDir(env));
  let scratch: string | undefined;
  try {
    scratch = Deno.makeTempDirSync({ dir: directory, prefix: ".doctor-" });
    await listenSocket(`${scratch}/s`);
  } catch (error) {
    const what = scratch ? "use a Unix socket, as tmux and the daemon need" : `write in ${directory}`;
    const cause = systemCause(error);
    return fail("sandbox", `cannot ${what} (${cause})${sign ? `; $${sign.name} says this is a sandbox` : ""}`, remedy);
  } finally {
    if (scratch) Deno.removeSync(scratch, { recursive: true });
  }
  return ok("sandbox", sign ? `$${sign.name} is set, but nothing is in the way` : "nothing is in the way");
}
