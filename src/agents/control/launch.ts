import { harnessOfCommand } from "../../harnesses/harnesses.ts";
import { multiplexerFor } from "../../panes/multiplexers.ts";
import { currentPane, currentServer, isPaneId, type PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { type Env, firstSet } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { statIfPresent } from "../../platform/files.ts";
import { findProgram } from "../../platform/process/programs.ts";
import { stateDir } from "../../store/state_dir.ts";
import type { Agent } from "../registry/agent.ts";
import { deathOf } from "../status/liveness.ts";
import { applyReport, findAgent, removeAgent } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";

// A record with no pane yet may be that of a launch which is under way.
const LAUNCH_TAKES_MS = 10_000;
// A pane starts with its server's environment, where these would outrank the new agent's name.
const OUTRANKING = [
  "MUXBUS_JOB_ID",
  "BERMUDA_JOB_ID",
  "MUXBUS_PID",
  "BERMUDA_PID",
  "CLAUDE_PID",
  "MUXBUS_LEASE_INSIDE",
];
const SHARED = ["MUXBUS_STORE", "MUXBUS_HOST", "MUXBUS_SOCKET", "HERDLET_SOCKET", "MUXBUS_THREAD", "BERMUDA_THREAD"];

/** An agent to start. */
export interface Launch {
  id: string;
  command: string[];
  /** An absolute path. */
  cwd: string;
  window?: string;
}

/** The variables that put a program in a new pane on the caller's bus, with no identity but what is added to them. */
export function paneEnvironment(env: Env): Record<string, string> {
  const shared = SHARED.flatMap((name) => firstSet(env, name) ?? []).map(({ name, value }) => [name, value]);
  const cleared = [...OUTRANKING, "MUXBUS_STORE"].map((name) => [name, ""]);
  return Object.fromEntries([...cleared, ...shared, ["MUXBUS_HOME", stateDir(env)]]);
}

/** Refuses a program that could not start, since its pane would close before anybody read why. */
function requireProgram(program: string, cwd: string, env: Env): void {
  if (findProgram(program, env, cwd)) return;
  throw new BusError("cannot_start", `cannot run ${program}: no such program`, {
    hint: "no shell is involved, so write a shell line as sh -c 'LINE'",
  });
}

/** Starts a named agent in a new pane and registers it. Refuses a name that a live agent has. */
export async function launch(registry: Registry, { id, command: given, cwd, window }: Launch): Promise<PaneRef> {
  const { store, env, policy } = registry;
  if (!id.trim() || isPaneId(id)) throw new BusError("usage", `"${id}" cannot be an agent's name`);
  if (id.includes(",")) {
    throw new BusError("usage", `"${id}" has a comma, which wait and ack take for the end of a name`, {
      hint: "choose a name without one",
    });
  }
  if (!statIfPresent(cwd)?.isDirectory) throw new BusError("no_directory", `${cwd} is not a directory`);
  const harness = harnessOfCommand(given);
  const command = harness?.launch?.(given) ?? given;
  requireProgram(command[0] ?? "", cwd, env);
  const reserved = await reserve(registry, { id, cwd, agent: harness?.kind });
  const request = { command, cwd, window, near: currentPane(env)?.id, env: { ...paneEnvironment(env), MUXBUS_ID: id } };
  const place = await multiplexerFor(currentServer(env), env).open(request).catch(async (error: unknown) => {
    await store.transact((tx) => removeAgent(tx, reserved));
    throw error;
  });
  await store.transact(async (tx) => {
    // The agent may have been quicker, and knows more.
    if (!(await findAgent(tx, id, policy))?.place) await applyReport(tx, { id, place }, policy);
  });
  return place;
}

/** Replaces the record of an earlier agent of that name, so that nobody takes its `done` for the new one's. */
async function reserve(
  { store, env, policy }: Registry,
  fields: { id: string; cwd: string; agent?: string },
): Promise<Agent> {
  const { id } = fields;
  const old = await store.read((reader) => findAgent(reader, id, policy));
  const dead = old?.place && deathOf(old, (await snapshots([old.place], env)).pane(old.place), env);
  return await store.transact(async (tx) => {
    const now = await findAgent(tx, id, policy);
    const launching = now?.state === "unknown" && tx.now - now.updated < LAUNCH_TAKES_MS;
    if (now && (now.place ? !dead || now.updated !== old.updated : launching)) {
      throw new BusError("name_taken", `${id} is already running${now.pane ? ` in pane ${now.pane}` : ""}`, {
        hint: `choose another name, or forget that one with \`muxbus remove --id ${id}\``,
      });
    }
    if (now) await removeAgent(tx, now);
    return await applyReport(tx, { ...fields, state: "unknown" }, policy);
  });
}
