import { currentPane, type PaneRef } from "../../panes/pane.ts";
import { type Env, firstSet, setting } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { machineName } from "../../platform/machine/name.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import { tryProcessInfo } from "../../platform/process/processes.ts";
import { lastPathPart } from "../../platform/text.ts";
import type { Store } from "../../store/store.ts";
import { hasExited } from "../status/liveness.ts";
import { ancestors, isProgram } from "./origin.ts";
import { readPolicy } from "../registry/policy.ts";
import { agentInPane, listAgents } from "../registry/records.ts";

/** Who writes a message or holds a lease. Parts that do not apply are "". */
export interface Identity {
  name: string;
  job: string;
  run: string;
  /** Any text that tells two agents of one name apart. */
  pid: string;
  /** On a shared store, where that pid has its meaning. */
  host?: string;
}

/** An identity, and the rules that produced it. */
export interface NamedCaller {
  identity: Identity;
  nameSource: string;
  pidSource: string;
}

/** The variables that name an interactive agent, in the order in which they are read. */
const NAME_VARIABLES: readonly string[] = [
  "MUXBUS_ID",
  "MUXBUS_THREAD_AGENT",
  "BERMUDA_THREAD_AGENT",
  "BERMUDA_ROOM_AGENT",
  "HERDLET_ID",
];

const PID_VARIABLES = ["MUXBUS_PID", "BERMUDA_PID", "CLAUDE_PID", "HERDR_PANE_ID", "TMUX_PANE"];
// Claude Code and Codex give their shell commands one of these, and the hook passes on its payload's as the first.
const SESSION_VARIABLES = ["MUXBUS_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID", "CODEX_THREAD_ID"];

/** `name#pid`, or `job (run)`. */
export function formatIdentity({ name, run, pid, host }: Identity): string {
  return run ? `${name} (${run})` : pid ? `${name}#${pid}${host ? `@${host}` : ""}` : name;
}

/** Whether two identities are one holder. One without a pid is known by its name alone. */
export function sameHolder(a: Identity, b: Identity): boolean {
  const agree = (ours: string | undefined, theirs: string | undefined): boolean => ours === theirs || !ours || !theirs;
  return a.name === b.name && a.job === b.job && a.run === b.run && agree(a.pid, b.pid) && agree(a.host, b.host);
}

/** The id of an agent that has no name but its pane. On a shared store, every host has a pane of that id. */
export function nameOfPane({ id, host }: PaneRef, env: Env): string {
  return setting(env, "STORE") ? `${id}@${host}` : id;
}

/** The caller as `--as` or the environment names it. */
export function namedCaller(env: Env, as?: string): NamedCaller | undefined {
  if (as?.trim()) return interactiveCaller(as.trim(), "--as", env);
  const job = firstSet(env, "MUXBUS_JOB_ID", "BERMUDA_JOB_ID");
  if (job) {
    const name = withinLimit("the job's id", job.value, MAX_NAME);
    const run = setting(env, "RUN_ID") ?? lastPathPart(setting(env, "RUN_DIR", "BERMUDA") ?? "");
    const identity = { name, job: name, run: withinLimit("the run's id", run, MAX_NAME), pid: "" };
    return { identity, nameSource: `$${job.name}`, pidSource: "" };
  }
  const named = firstSet(env, ...NAME_VARIABLES);
  return named && interactiveCaller(named.value, `$${named.name}`, env);
}

/** The caller by its name, else as the agent that is registered for its session or in its pane. */
export async function findCaller(store: Store, env: Env, as?: string): Promise<NamedCaller | undefined> {
  const named = namedCaller(env, as);
  const [session, pane] = [firstSet(env, ...SESSION_VARIABLES)?.value, currentPane(env)];
  if (named || (!session && !pane)) return named;
  const policy = readPolicy(env);
  return await store.read(async (reader) => {
    const occupant = pane && await agentInPane(reader, pane, policy);
    // A program's session may have only inherited the variables of a pane where another agent runs.
    const others = session && occupant?.session !== session ? await listAgents(reader, policy) : [];
    const own = others.find((agent) => agent.session === session && agent.state !== "ended");
    if (own) return interactiveCaller(own.id, "the agent registered for this session", env);
    const alive = occupant && !hasExited(occupant, env);
    return alive ? interactiveCaller(occupant.id, `the agent registered in pane ${occupant.pane}`, env) : undefined;
  });
}

/** Like {@link findCaller}, but refuses to go on without a name: nobody can be asked about an anonymous write. */
export async function requireCaller(store: Store, env: Env, as?: string): Promise<NamedCaller> {
  const caller = await findCaller(store, env, as);
  if (caller) return caller;
  throw new BusError("no_identity", "this shell has no identity", { hint: "pass --as NAME or export MUXBUS_ID=NAME" });
}

/** The caller under `name`, with the pid that stays the same across its commands. */
export function interactiveCaller(name: string, nameSource: string, env: Env): NamedCaller {
  const [pid, pidSource] = stablePid(env);
  const identity = {
    name: withinLimit("the name", name, MAX_NAME),
    job: "",
    run: "",
    pid: withinLimit(pidSource, pid, MAX_NAME),
    ...(setting(env, "STORE") && { host: machineName(env) }),
  };
  return { identity, nameSource, pidSource };
}

function stablePid(env: Env): [pid: string, source: string] {
  // In tmux under herdr, every tmux pane inherits one HERDR_PANE_ID, which would make them all one holder.
  const inner = env.HERDR_PANE_ID && currentPane(env)?.mux === "tmux" ? { ...env, HERDR_PANE_ID: undefined } : env;
  const variable = firstSet(inner, ...PID_VARIABLES);
  if (variable) return [variable.value, `$${variable.name}`];
  // These three start each shell command in a session of its own, so its leader would change every time.
  const agent = firstSet(env, "OPENCODE_PID", "CODEX_SESSION_ID", "CODEX_THREAD_ID")?.value ??
    (env.GEMINI_CLI ? ancestors().find(isProgram)?.pid : undefined);
  if (agent) return [String(agent), "the coding agent"];
  const leader = tryProcessInfo(Deno.pid)?.session;
  if (leader) return [String(leader), "the session leader"];
  // Where the system names no session, the calling shell still outlives this command.
  return Deno.ppid > 1 ? [String(Deno.ppid), "the parent process"] : [String(Deno.pid), "this process"];
}
