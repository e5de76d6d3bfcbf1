import { socketAddress } from "../../client/address.ts";
import { RELAY_FORMAT, RELAYED_VARIABLES, type RelayedCall, SHARED_VARIABLES } from "../../client/relay.ts";
import { currentPane } from "../../panes/current_pane.ts";
import { type Env, isOn, setting } from "../../platform/env.ts";
import { causeOf } from "../../platform/errors.ts";
import { type Caller, chainFrom } from "../../platform/process/caller.ts";
import type { ProcessInfo } from "../../platform/process/processes.ts";
import { findProgram } from "../../platform/process/programs.ts";
import { stateDir } from "../../platform/state_dir.ts";
import { system } from "../../platform/system/current.ts";
import { storeUrl } from "../../store/location.ts";
import type { DaemonContext } from "../socket/client.ts";

/** The programs that each daemon has found on its PATH, so that not every call searches it. */
const foundPrograms = new WeakMap<Env, Set<string>>();

/** Why a daemon with these variables can answer no hooks, if it cannot. It never runs a program from a request's PATH. */
export function whyNoRelay(env: Env): string | undefined {
  if (storeUrl(env) !== undefined) return "the store is shared";
  return missingProgram("git", env);
}

/** The caller of a relayed call, as `muxbus hook` would find it, or else why the daemon cannot act for it. */
export function callerOf(daemon: DaemonContext, call: RelayedCall, signal: AbortSignal): Caller | string {
  if (call.format !== RELAY_FORMAT) return "it is from another release";
  const { pid } = call;
  const env = { ...daemon.env, ...Object.fromEntries(RELAYED_VARIABLES.map((name) => [name, call.env[name]])) };
  let chain: ProcessInfo[] | undefined;
  // A plugin has no process of its own, so its program also stands in for one.
  const processes = (): ProcessInfo[] =>
    chain ??= chainFrom(pid).flatMap((info, depth) => depth === 0 && call.inProgram ? [info, info] : [info]);
  try {
    const cwd = Deno.realPathSync(call.cwd);
    if (!system().sharesView(pid, cwd)) return "it sees other files or processes than the daemon";
    return daemon.noRelay ?? difference(env, daemon) ?? { env, cwd, pid, processes, signal };
  } catch (error) {
    // Its process or its directory has gone, or a variable has a bad value.
    return causeOf(error);
  }
}

function difference(env: Env, daemon: DaemonContext): string | undefined {
  const unlike = SHARED_VARIABLES.find((name) => env[name] !== daemon.env[name]);
  if (unlike) return `its $${unlike} is not the daemon's`;
  const isSameBus = storeUrl(env) === undefined && stateDir(env) === stateDir(daemon.env) &&
    socketAddress(env).path === daemon.socket.path;
  if (!isSameBus) return "it names another store or socket";
  if (isOn(setting(env, "SKIP", "HERDLET")) || isOn(env.MUXBUS_DEBUG)) return "it is to be skipped or debugged";
  const pane = currentPane(env);
  return pane && missingProgram(pane.mux, daemon.env);
}

function missingProgram(program: string, env: Env): string | undefined {
  const found = foundPrograms.get(env) ?? new Set();
  if (!found.has(program) && !findProgram(program, env)) return `the daemon has no ${program} on its PATH`;
  foundPrograms.set(env, found.add(program));
  return undefined;
}
