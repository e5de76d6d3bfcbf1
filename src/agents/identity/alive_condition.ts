import { insidePane } from "../../panes/current_pane.ts";
import { type PaneRef, samePane } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { type ProcessRef, processRef } from "../../platform/process/processes.ts";
import { type Agent, positionOf } from "../registry/agent.ts";
import { findAgent } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import { hasExited } from "../status/liveness.ts";
import type { Identity } from "./identity.ts";
import { firstProcessOf, isProgram, originIn } from "./origin.ts";

/** The signs by which an agent can later be proved gone, without asking any multiplexer. Any one of them is proof. */
export interface AliveCondition {
  /** Its program, and the first process of its pane. */
  processes: ProcessRef[];
  /** Its record, which must not report `ended` after this journal position. */
  record?: { id: string; position: number };
}

/** The signs of a caller's end. Refuses if nothing could ever prove it gone. */
export async function aliveConditionOf(
  { store, env, policy }: Pick<Registry, "store" | "env" | "policy">,
  caller: Caller,
  { holder: { name, pid }, pane }: { holder: Identity; pane: PaneRef | undefined },
): Promise<AliveCondition> {
  const found = await store.read((reader) => findAgent(reader, name, policy));
  const agent = found && isOwnRecord(found, pane, env) ? found : undefined;
  const refOf = (each: number | undefined): ProcessRef | undefined =>
    each && each !== caller.pid ? processRef(each, env) : undefined;
  const place = pane ?? agent?.place;
  const processes = [
    refOf(/^\d+$/.test(pid) ? Number(pid) : undefined),
    refOf(place && (await listedPid(place, env) ?? firstProcessOf(caller, place)?.pid)),
    agent?.process,
    pane && originIn(caller, pane).process,
  ].flatMap((each) => each ?? []);
  if (processes.length > 0 || agent) {
    return { processes, record: agent && { id: agent.id, position: positionOf(agent) } };
  }
  // A pane's server outlives the pane, so the search stops below it.
  const ancestors = caller.processes().slice(1);
  const program = refOf(((pane && insidePane(ancestors, pane)) ?? ancestors).find(isProgram)?.pid);
  if (program) return { processes: [program] };
  throw new BusError("no_agent", "cannot tell which process this agent is", {
    hint: "set MUXBUS_PID to its process id, or claim with --ttl alone",
  });
}

// An agent of the same name in another pane is not the caller.
function isOwnRecord(agent: Agent, pane: PaneRef | undefined, env: Env): boolean {
  const elsewhere = pane && (agent.place ? !samePane(agent.place, pane) : agent.pane && agent.pane !== pane.id);
  return !elsewhere && agent.state !== "ended" && !hasExited(agent, env);
}

async function listedPid(pane: PaneRef, env: Env): Promise<number | undefined> {
  const found = (await snapshots([pane], env)).pane(pane);
  return found.status === "present" ? found.info.pid : undefined;
}
