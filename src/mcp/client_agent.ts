// Which of the agents on record an MCP client is. The first row that applies decides.
//
// | The record                                                        | The client is |
// | ----------------------------------------------------------------- | ------------- |
// | has the session that the request names                            | that agent    |
// | has the client, or its launcher, as its program                   | that agent    |
// | is of the client's kind, and the client runs its hooks            | that agent    |
// | has no program, and has the client's session, name or pane        | that agent    |
// | has hooks, and its program started the client, a coding agent too | its guest     |
//
// The hooks count a guest's edits as the agent's, so its claims must be the agent's too.
import { declarationOf } from "../agents/identity/declaration.ts";
import type { Agent } from "../agents/registry/agent.ts";
import { isNested } from "../hook/attribution/location.ts";
import type { Context } from "../ops/context.ts";
import { type PaneRef, samePane } from "../panes/pane.ts";
import { probeProcess, type ProcessRef } from "../platform/process/processes.ts";
import type { Client } from "./client.ts";

/** The agent that a session acts as. */
export interface ClientAgent {
  agent: Agent;
  /** The client runs inside that agent, which never sees its results. */
  isGuest?: boolean;
}

/** Finds the client among live agents. `pane` is the one that it is proved to run in. */
export function agentOfClient(
  agents: Agent[],
  { caller, env }: Context,
  { harness, session }: Client,
  pane: PaneRef | undefined,
): ClientAgent | undefined {
  const declared = declarationOf(caller.env);
  const name = declared.given?.name;
  const chain = caller.processes().slice(1);
  const isAbove = (program: ProcessRef | undefined): program is ProcessRef =>
    chain.some(({ pid }) => pid === program?.pid) && probeProcess(program!, env) === "alive";
  const isClient = (program: ProcessRef | undefined): boolean => isAbove(program) && !isNested(chain, program.pid);
  // One program may run several sessions, and the one that makes a call has just reported it.
  const latest = agents.toSorted((a, b) => b.updated - a.updated);
  const unwatched = latest.filter(({ process }) => !process);
  const agent = latest.find((each) => each.session === session) ??
    latest.find(({ memory }) => isClient(memory?.hosting?.process)) ??
    latest.find(({ process }) => isClient(process)) ??
    unwatched.find((each) => each.agent === harness?.kind && isClient(each.memory?.runner)) ??
    unwatched.find((each) => each.session === declared.session) ??
    unwatched.find((each) => name ? each.id === name && (!each.place || isIn(each, pane)) : isIn(each, pane));
  const isHost = ({ id, namesakeOf = id, hooked, process }: Agent): boolean =>
    Boolean(harness && hooked) && (name ?? namesakeOf) === namesakeOf && isAbove(process);
  const found = agent ?? latest.find(isHost);
  const guests = found?.memory?.guests ?? [];
  return found && { agent: found, isGuest: !agent || guests.includes(session ?? declared.session ?? "") };
}

/** Whether a record is in `pane`. */
export function isIn({ place }: Agent, pane: PaneRef | undefined): boolean {
  return Boolean(place && pane && samePane(place, pane));
}
