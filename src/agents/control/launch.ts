import { harnessOfCommand } from "../../harnesses/harnesses.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import { currentPane, currentServer } from "../../panes/current_pane.ts";
import { isPaneId, type PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { worktreeOfBranch } from "../../platform/branch_worktree.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { statIfPresent } from "../../platform/files.ts";
import { processRef } from "../../platform/process/processes.ts";
import { findProgram } from "../../platform/process/programs.ts";
import type { AgentDetail, Params } from "../api/methods.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import type { LaunchApi } from "../launches/known_agent.ts";
import { type LaunchRecord, saveLaunch } from "../launches/launch_records.ts";
import { givenCommand, lastingVariables } from "../launches/start_command.ts";
import { paneOf } from "../registry/agent.ts";
import { whyUnlistable } from "../registry/id_list.ts";
import { nameTaken } from "../registry/records.ts";
import { deathOf } from "../status/liveness.ts";
import { asOnlyStarter } from "./start_lock.ts";

// A record with no pane yet may be that of a launch which is under way.
const LAUNCH_TAKES_MS = 10 * SECOND;

/** What a new pane is opened with. */
export interface PaneSetting {
  /** What to add to its environment. */
  variables: Record<string, string>;
  /** What it must not inherit. */
  unwanted: string[];
  /** The caller's variables, which a server that has to be started for it inherits. */
  env: Env;
}

/** An agent to start. */
export interface Launch extends PaneSetting {
  id: string;
  command: string[];
  /** An absolute path. */
  cwd: string;
  /** It starts in the worktree of this branch, of the repository around `cwd`. */
  branch?: string;
  window?: string;
  /** The id of the agent that starts it. */
  lead?: string;
}

/** Starts a named agent in a new pane and registers it. Refuses a name that a live agent has. */
export async function launch(api: LaunchApi, given: Launch): Promise<{ pane: PaneRef; cwd: string }> {
  const { id, window, lead, branch, variables, unwanted, env } = given;
  if (!id.trim() || isPaneId(id)) throw new BusError("usage", `"${id}" cannot be an agent's name`);
  const flaw = whyUnlistable(id);
  if (flaw) throw new BusError("usage", flaw, { hint: "choose a name without one" });
  if (!statIfPresent(given.cwd)?.isDirectory) throw new BusError("no_directory", `${given.cwd} is not a directory`);
  const harness = harnessOfCommand(given.command);
  const command = harness?.launch?.(given.command) ?? given.command;
  const [program = ""] = command;
  // A script of the repository can be looked for only once its branch is checked out.
  if (branch === undefined || !/^[^/]+\//.test(program)) requireProgram(program, given.cwd, env);
  return await asOnlyStarter(api.registry.env, async () => {
    const old = await api.find(id);
    if (old && await keepsItsName(api, old)) throw nameTaken(old);
    const cwd = branch === undefined ? given.cwd : await worktreeOfBranch(branch, { env, cwd: given.cwd });
    requireProgram(program, cwd, env);
    await reserve(api, old, { id, cwd, agent: harness?.kind, lead, spawned: true });
    const record = { command: givenCommand(command), cwd, window, variables: lastingVariables(variables) };
    const own = { MUXBUS_ID: id, ...await recordStart(api, id, record) };
    const request = {
      command,
      cwd,
      window,
      near: currentPane(env)?.id,
      unwanted,
      env: { ...variables, ...own },
    };
    const pane = await multiplexerFor(currentServer(env), env).open(request).catch(async (error: unknown) => {
      await api.call("agent.remove", { id }).catch(() => {});
      throw error;
    });
    await recordPane(api, id, pane);
    return { pane, cwd };
  });
}

/** Stores how muxbus is about to start an agent. Returns the variable by which the agent's hooks know that start. */
export async function recordStart(
  { isLocal, registry: { store }, caller: { pid, env } }: LaunchApi,
  id: string,
  record: LaunchRecord | undefined,
): Promise<Record<string, string>> {
  if (!isLocal || !record) return {};
  const [token, starter] = [crypto.randomUUID().slice(0, 8), pid ? processRef(pid, env) : undefined];
  await store.transact((tx) => saveLaunch(tx, id, { ...record, token, starter }));
  return { MUXBUS_LAUNCH: token };
}

/** Refuses a program that could not start, since its pane would close before anybody read why. */
export function requireProgram(program: string, cwd: string, env: Env): void {
  if (findProgram(program, env, cwd)) return;
  throw new BusError("cannot_start", `cannot run ${program}: no such program`, {
    hint: "no shell is involved, so write a shell line as sh -c 'LINE'",
  });
}

/** Replaces the record of an earlier agent of that name, so that nobody takes its `done` for the new one's. */
async function reserve(api: RegistryApi, old: AgentDetail | undefined, fields: Params): Promise<void> {
  await api.call("agent.reserve", { ...fields, replaces: old?.position }).catch(async (error: unknown) => {
    // An older daemon cannot do it in one step.
    if (!hasCode(error, "unknown_method")) throw error;
    if (old) await api.call("agent.remove", { id: old.id });
    await api.call("agent.report", { ...fields, state: "unknown" });
  });
}

/** An agent keeps its name until it is proved dead. One that nothing could prove dead keeps it unless it is at rest. */
async function keepsItsName({ caller: { env }, registry }: RegistryApi, agent: AgentDetail): Promise<boolean> {
  const pane = paneOf(agent, env);
  if (deathOf(agent, pane && (await snapshots([pane], env)).pane(pane), env)) return false;
  if (pane || agent.process || agent.hooked) return true;
  if (agent.state === "unknown") return registry.store.now() - agent.updated * SECOND < LAUNCH_TAKES_MS;
  return agent.state !== "idle" && agent.state !== "done";
}

/** Gives the new record its pane, unless the agent was quicker: its own report knows more. */
async function recordPane(api: RegistryApi, id: string, place: PaneRef): Promise<void> {
  for (let agent; (agent = await api.find(id)) && !agent.place;) {
    const { pane } = await api.call("agent.report", { id, pane: place.id, place, if_position: agent.position });
    if (pane === place.id) return;
  }
}
