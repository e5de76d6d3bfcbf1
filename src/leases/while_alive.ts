import { currentPane } from "../panes/pane.ts";
import { snapshots } from "../panes/snapshots.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { probeProcess, type ProcessRef, processRef } from "../platform/process/processes.ts";
import type { Store } from "../store/store.ts";
import type { Reader } from "../store/table.ts";
import { positionOf } from "../agents/registry/agent.ts";
import type { Identity } from "../agents/identity/identity.ts";
import { changesAfter } from "../agents/registry/journal.ts";
import { hasExited } from "../agents/registry/liveness.ts";
import { ancestors, isProgram, originIn } from "../agents/identity/origin.ts";
import { readPolicy } from "../agents/registry/policy.ts";
import { findAgent } from "../agents/registry/records.ts";

const JOURNAL_PAGE = 200;

/** The signs by which an agent can later be proved gone, without asking any multiplexer. Any one of them is proof. */
export interface AliveCondition {
  /** Its program, and the first process of its pane. */
  processes: ProcessRef[];
  /** Its record, which must not report `ended` after this journal position. */
  record?: { id: string; position: number };
}

/** Ties something to the calling agent's life. Refuses if nothing could ever prove that agent gone. */
export async function aliveConditionOf(store: Store, env: Env, { name, pid }: Identity): Promise<AliveCondition> {
  const pane = currentPane(env);
  const found = await store.read((reader) => findAgent(reader, name, readPolicy(env)));
  // Another agent of the same name, in another pane, is not the caller.
  const elsewhere = pane && found?.pane && found.pane !== pane.id;
  const agent = found && found.state !== "ended" && !elsewhere && !hasExited(found, env) ? found : undefined;
  const place = pane ?? agent?.place;
  const status = place && (await snapshots([place], env)).pane(place);
  const pids = [
    /^\d+$/.test(pid) ? Number(pid) : undefined,
    status?.status === "present" ? status.info.pid : undefined,
  ];
  const known = pids.map((each) => each && each !== Deno.pid ? processRef(each, env) : undefined);
  const processes = [...known, agent?.process, pane && originIn(pane, env).process].flatMap((each) => each ?? []);
  if (processes.length === 0 && !agent) {
    const program = ancestors().find(isProgram);
    const process = program && processRef(program.pid, env);
    if (process) processes.push(process);
  }
  if (processes.length > 0 || agent) {
    return { processes, record: agent && { id: agent.id, position: positionOf(agent) } };
  }
  throw new BusError("no_agent", "cannot tell which process this agent is", {
    hint: "set MUXBUS_PID to its process id, or claim with --ttl alone",
  });
}

/** Whether the agent of a tie is proved gone. */
export async function hasEnded(reader: Reader, { processes, record }: AliveCondition, env: Env): Promise<boolean> {
  if (processes.some((process) => probeProcess(process, env) === "dead")) return true;
  if (!record) return false;
  const agent = await findAgent(reader, record.id, readPolicy(env));
  if (agent?.reached.some(([state, position]) => state === "ended" && position > record.position)) return true;
  // A record that was removed or has expired took its states with it, but its absence alone proves nothing.
  return (!agent || agent.registered > record.position) && await journalShowsEnd(reader, record);
}

async function journalShowsEnd(
  reader: Reader,
  { id, position }: NonNullable<AliveCondition["record"]>,
): Promise<boolean> {
  for (let cursor = position;;) {
    const changes = await changesAfter(reader, cursor, JOURNAL_PAGE);
    if (changes.some((each) => each.type === "changed" && each.agent.id === id && each.agent.state === "ended")) {
      return true;
    }
    if (changes.length < JOURNAL_PAGE) return false;
    cursor = changes.at(-1)!.position;
  }
}
