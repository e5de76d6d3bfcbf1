import { currentPane } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { type ProcessRef, processRef } from "../../platform/process/processes.ts";
import type { Store } from "../../store/store.ts";
import { positionOf } from "../registry/agent.ts";
import { hasExited } from "../status/liveness.ts";
import { readPolicy } from "../registry/policy.ts";
import { findAgent } from "../registry/records.ts";
import type { Identity } from "./identity.ts";
import { ancestors, isProgram, originIn } from "./origin.ts";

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
