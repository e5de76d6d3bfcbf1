// What `resume` needs for longer than an agent's record lasts. A launch record is written when a program starts, and a
// former record when the agent's own is deleted, so an ordinary report costs nothing. Both go when the history would.
import type { Env } from "../../platform/env.ts";
import { byteLength, MAX_BODY } from "../../platform/limits.ts";
import { probeProcess, type ProcessRef } from "../../platform/process/processes.ts";
import { type Key, type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import { HISTORY_KEEPS_MS } from "../history/history.ts";
import type { Agent } from "../registry/agent.ts";
import { blankMemory } from "../registry/session_memory.ts";

/** The command that started a coding agent, less what was for that start alone. */
export interface StartCommand {
  kind: string;
  /** Its program, after any `env NAME=VALUE`. */
  program: string[];
  /** The program is the file that was seen to run, which a launcher on PATH may have started. */
  seen?: true;
  flags: string[];
}

/** How an agent was last started. */
export interface LaunchRecord {
  /** Absent until the program is known to be a coding agent. */
  command?: StartCommand;
  /** Where it began, which is where its program looks for the session. */
  cwd: string;
  /** The variables that chose its settings and its thread. */
  variables: Record<string, string>;
  /** The window that `spawn` was asked for. */
  window?: string;
  /** Set by `spawn` and `resume`: the value of MUXBUS_LAUNCH in their program, and their own process. */
  token?: string;
  starter?: ProcessRef;
  /** The new session that it began with, and the journal's end at that time. */
  began?: { session: string; position: number };
}

/** The last record of an agent that has none now. */
export interface FormerRecord {
  agent: Agent;
  /** It did not expire: somebody removed it. */
  removed: boolean;
}

const LAUNCHES: Table<[id: string], LaunchRecord> = { name: "launch" };
const FORMER: Table<[id: string], FormerRecord> = { name: "former_agent" };
// A commit that frees many records has room for this much of each.
const MAX_FORMER = 8 * 1024;
const SWEEP_BATCH = 50;

/** How the agent `id` was last started, if that is known. */
export function findLaunch(reader: Reader, id: string): Promise<LaunchRecord | undefined> {
  return reader.get(LAUNCHES, [id]);
}

/** Replaces a launch record. One that is too large is not kept, and a resume then says that it knows no flags. */
export function saveLaunch(tx: Transaction, id: string, launch: LaunchRecord | undefined): void {
  if (launch && byteLength(JSON.stringify(launch)) <= MAX_BODY) tx.set(LAUNCHES, [id], launch);
  else tx.delete(LAUNCHES, [id]);
}

/** Keeps a record that is being deleted, if its agent could be resumed. */
export function keepFormer(tx: Transaction, record: Agent, removed: boolean): void {
  const { host, hosting } = record.memory ?? {};
  const agent = { ...record, message: null, reached: [], memory: { ...blankMemory(), host, hosting } };
  const couldResume = agent.session || agent.hooked || agent.spawned;
  if (couldResume && byteLength(JSON.stringify(agent)) <= MAX_FORMER) tx.set(FORMER, [agent.id], { agent, removed });
  else forgetLaunch(tx, agent.id);
}

/** Gives the launch record of a renamed agent its new id. Call it once the old record has been removed. */
export async function renameLaunch(tx: Transaction, from: string, to: string): Promise<void> {
  const launch = await findLaunch(tx, from);
  forgetLaunch(tx, from);
  saveLaunch(tx, to, launch);
}

/** The former record of `id`, unless it is too old. */
export async function findFormer(reader: Reader, id: string, env: Env): Promise<FormerRecord | undefined> {
  const former = await reader.get(FORMER, [id]);
  return former && !isTooOld(former, reader.now, env) ? former : undefined;
}

/** Every former record that is not too old. Some of their ids may be registered again. */
export async function listFormer(reader: Reader, env: Env): Promise<FormerRecord[]> {
  return (await values(reader, FORMER)).filter((former) => !isTooOld(former, reader.now, env));
}

/** Frees the old ones among a batch of former records from `start` on. Returns where the next batch starts, if any. */
export async function sweepFormer(
  tx: Transaction,
  { start, env, isRegistered }: { start?: Key; env: Env; isRegistered(id: string): Promise<boolean> },
): Promise<Key | undefined> {
  const entries = await tx.list(FORMER, { start, limit: SWEEP_BATCH + 1 });
  for (const { key: [id], value } of entries.slice(0, SWEEP_BATCH)) {
    if (!isTooOld(value, tx.now, env)) continue;
    if (await isRegistered(id)) tx.delete(FORMER, [id]);
    else forgetLaunch(tx, id);
  }
  return entries[SWEEP_BATCH]?.key;
}

function forgetLaunch(tx: Transaction, id: string): void {
  tx.delete(FORMER, [id]);
  tx.delete(LAUNCHES, [id]);
}

/** An agent that rests for days loses its record while it runs. */
function isTooOld({ agent: { updated, process } }: FormerRecord, now: number, env: Env): boolean {
  return now - updated > HISTORY_KEEPS_MS && !(process && probeProcess(process, env) === "alive");
}
