// Which record is a caller's. Commands and hooks decide by these same rules.
//
// | The caller has | The record of that id is     | The caller's id  |
// | -------------- | ---------------------------- | ---------------- |
// | a name         | another running program's    | ada-2, ada-3, …  |
// | a name         | absent, or any other         | ada              |
// | only a pane    | that of another pane's agent | %0-2, %0-3, …    |
// | only a pane    | absent, ended, or its own    | %0               |
//
// A caller that has a numbered id keeps it when the plain one comes free.
import { isPaneId, type PaneRef, samePane } from "../../panes/pane.ts";
import { type Env, setting } from "../../platform/env.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { probeProcess, type ProcessRef } from "../../platform/process/processes.ts";
import type { Agent } from "../registry/agent.ts";
import { hasExited } from "../status/liveness.ts";

const MAX_FORMER_IDS = 16;

/** The part of a record that decides whose it is. */
export type Placed = Pick<Agent, "id" | "state" | "place" | "process" | "namesakeOf" | "formerIds">;

/** Where a named caller runs. */
export interface Position {
  pane: PaneRef | undefined;
  /** The program that runs it, if that is proved. Only then can it be told from the record's own agent. */
  program: ProcessRef | undefined;
  caller: Caller;
}

/** The id of the pane that an agent with no name is called after. Undefined for a name that somebody chose. */
export function paneIdIn(id: string): string | undefined {
  const stem = id.replace(/(-\d+)?(@.*)?$/s, "");
  return isPaneId(stem) ? stem : undefined;
}

/** Whether a record had no name but its pane's id before it was renamed. */
export function wasNamedAfterPane({ formerIds = [] }: Pick<Agent, "formerIds">): boolean {
  return formerIds.some((id) => paneIdIn(id));
}

/** The id for an agent that has no name but its pane. On a shared store it ends in the machine's name. */
export function idForPane(agents: Placed[], pane: PaneRef, env: Env): string {
  const here = agents.filter(({ place }) => place && samePane(place, pane));
  // A renamed agent keeps its name from one session to the next, although its record shows it as ended in between.
  const own = here.find((agent) => wasNamedAfterPane(agent) && isRunning(agent, env)) ??
    here.find(({ id }) => paneIdIn(id) === pane.id);
  const machine = setting(env, "STORE") ? `@${pane.host}` : "";
  // A record that has no pane was reported over the socket, and may well be this agent's.
  const others = agents.filter(({ place }) => place);
  return own?.id ?? freeId(others, (number) => `${pane.id}${number}${machine}`, env);
}

/** The id for an agent that was given `name`, which is the name itself unless another running program has it. */
export function idForName(agents: Placed[], name: string, position: Position, env: Env): string {
  const own = agents.find((agent) => agent.namesakeOf === name && isAt(agent, position));
  if (own && !hasExited(own, env)) return own.id;
  const owner = agents.find(({ id }) => id === name);
  const isTaken = position.program && owner && owner.state !== "ended" && isRunning(owner, env) &&
    !isAt(owner, position) && !position.caller.processes().some(({ pid }) => pid === owner.process?.pid);
  return isTaken ? own?.id ?? freeId(agents, (number) => `${name}${number}`, env) : name;
}

/** The ids that a record has had, once it is given another. Its leases may be held under any of them. */
export function formerIdsAfterRename({ id, formerIds = [] }: Pick<Agent, "id" | "formerIds">): string[] {
  return [...formerIds.filter((former) => former !== id), id].slice(-MAX_FORMER_IDS);
}

/** A warning for each name that several running agents were given. */
export function namesakeWarnings(agents: Placed[], env: Env): string[] {
  const running = agents.filter((agent) => agent.state !== "ended" && !hasExited(agent, env));
  return [...new Set(running.flatMap(({ namesakeOf }) => namesakeOf ?? []))].flatMap((name) => {
    const ids = running.filter(({ id, namesakeOf }) => (namesakeOf ?? id) === name).map(({ id }) => id).sort();
    return ids.length > 1 ? `${ids.join(" and ")} were started as ${name}; give each agent its own MUXBUS_ID` : [];
  });
}

function freeId(agents: Placed[], idWith: (number: string) => string, env: Env): string {
  // A program that still runs ends one session only to begin the next.
  const taken = new Set(agents.filter((agent) => agent.state !== "ended" || isRunning(agent, env)).map(({ id }) => id));
  let id = idWith("");
  for (let number = 2; taken.has(id); number++) id = idWith(`-${number}`);
  return id;
}

function isAt({ place, process }: Placed, { pane, program }: Position): boolean {
  if (place && pane) return samePane(place, pane);
  return process !== undefined && process.pid === program?.pid && process.started === program.started;
}

function isRunning({ process }: Placed, env: Env): boolean {
  return process !== undefined && probeProcess(process, env) === "alive";
}
