// The checks of the shell that runs `doctor`: its variables, its identity and its sandbox.
import { declarationOf } from "../agents/identity/declaration.ts";
import { formatIdentity } from "../agents/identity/identity.ts";
import { resolveCaller } from "../agents/identity/resolve.ts";
import { period, readPolicy } from "../agents/registry/policy.ts";
import { openRegistry } from "../agents/registry/registry.ts";
import { SANDBOX_MARKS } from "../harnesses/variables.ts";
import { type Env, firstSet } from "../platform/env.ts";
import { hasCode, systemCause } from "../platform/errors.ts";
import type { Caller } from "../platform/process/caller.ts";
import { findProgram } from "../platform/process/programs.ts";
import { listenSocket, requireSocketAccess } from "../platform/unix_socket.ts";
import { stateDir } from "../platform/state_dir.ts";
import { openStore } from "../store/store.ts";
import { fail, failedWith, type Finding, ok, warn } from "./finding.ts";
import { nearestDirectory } from "./store.ts";

/** A finding for each variable that has a bad value, and none if all are sound. */
export function checkSettings(env: Env): Finding[] {
  const faults: unknown[] = [];
  readPolicy(env, (fault) => faults.push(fault));
  try {
    // Only the daemon reads this setting, so a bad value would show nowhere but in its log.
    period(env, "NOTIFY_AFTER", 0);
  } catch (fault) {
    faults.push(fault);
  }
  return faults.map((fault) => failedWith("settings", fault));
}

/** Whether the hooks can find muxbus. They stay silent when they cannot. */
export function checkPath(env: Env): Finding {
  if (findProgram("muxbus", env, "/")) return ok("path", "muxbus is on PATH");
  return fail(
    "path",
    "muxbus is not on PATH, so no hook can run it",
    "add its directory to PATH in your shell's profile",
  );
}

/** Who this shell would write as. With no usable store, only a name that its variables give counts. */
export async function checkIdentity(caller: Caller, storeIsUsable: boolean): Promise<Finding> {
  const { env } = caller;
  if (storeIsUsable || declarationOf(env).given) {
    const { holder, nameSource } = await resolveCaller(openRegistry(openStore(env), env), caller);
    if (holder) return ok("identity", `${formatIdentity(holder)}, from ${nameSource}`);
  }
  return warn(
    "identity",
    "this shell has none, so it can read but not post or claim",
    // Every agent that started from this shell would inherit an exported name.
    "pass --as NAME; agents get theirs from their hooks",
  );
}

/** Tries what a sandbox forbids: writing beside the store, and using a Unix socket. */
export async function checkSandbox(env: Env): Promise<Finding> {
  const sign = firstSet(env, ...SANDBOX_MARKS);
  const remedy =
    "run `muxbus setup` outside it and restart the agent, or let the sandbox write there and use Unix sockets";
  const { directory } = nearestDirectory(stateDir(env));
  let scratch: string | undefined;
  try {
    scratch = Deno.makeTempDirSync({ dir: directory, prefix: ".doctor-" });
    await listenSocket(`${scratch}/s`);
    // Some sandboxes let a program listen, and forbid only connecting.
    await requireSocketAccess(`${scratch}/s`);
  } catch (error) {
    const what = scratch ? "use a Unix socket, as tmux and the daemon need" : `write in ${directory}`;
    const cause = hasCode(error, "sandboxed") ? "Operation not permitted" : systemCause(error);
    return fail("sandbox", `cannot ${what} (${cause})${sign ? `; $${sign.name} says this is a sandbox` : ""}`, remedy);
  } finally {
    if (scratch) Deno.removeSync(scratch, { recursive: true });
  }
  return ok("sandbox", sign ? `$${sign.name} is set, but nothing is in the way` : "nothing is in the way");
}
