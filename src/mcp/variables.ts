// An agent gives its MCP servers other variables than its hooks and its shell. A claim must have the same holder from all
// three, or it would stop the agent's own edits and commits.
import { type Agent, MCP_KIND } from "../agents/registry/agent.ts";
import type { Harness } from "../harnesses/harness.ts";
import { findHarness } from "../harnesses/harnesses.ts";
import { identifiesAgent } from "../harnesses/variables.ts";
import { adapterOf, PERSONAL_PANE_VARIABLES } from "../panes/adapters.ts";
import { currentPane } from "../panes/current_pane.ts";
import { HOLDER_VARIABLES } from "../platform/caller_variables.ts";
import type { Env } from "../platform/env.ts";
import type { Client } from "./client.ts";

/** What a session's variables are made from. */
export interface Membership {
  agent: Agent;
  client: Client;
  clientPid: number | undefined;
  /** The thread that its variables choose, else that of its workspace. */
  thread: string | undefined;
}

/** The variables under which a session's operations run, given those of its server. */
export function variablesOf(env: Env, membership: Membership): Env {
  const { agent, client, clientPid } = membership;
  if (agent.agent === MCP_KIND && !agent.place) return apartFromPane(env, membership);
  const { id, namesakeOf, place, session, memory } = agent;
  const harness = client.harness ?? findHarness(agent.agent ?? "");
  return {
    ...env,
    ...place && !currentPane(env) && adapterOf(place)?.variablesFor(place, memory?.workspace?.id ?? "", env),
    ...harness && shellVariables(harness, clientPid, session),
    ...memory?.hosting?.holderPid && { MUXBUS_PID: memory.hosting.holderPid },
    MUXBUS_ID: namesakeOf ?? id,
    MUXBUS_SESSION: session ?? "",
  };
}

/** A session with a record and no pane of its own must not pass for the agent whose variables it inherited. */
function apartFromPane(env: Env, { agent, thread }: Membership): Env {
  const isInherited = (name: string): boolean =>
    identifiesAgent(name) || [...PERSONAL_PANE_VARIABLES, ...HOLDER_VARIABLES, "MUXBUS_SESSION"].includes(name);
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !isInherited(name))),
    MUXBUS_ID: agent.id,
    MUXBUS_PID: String(agent.process?.pid),
    MUXBUS_THREAD: thread ?? "",
  };
}

function shellVariables({ variables }: Harness, pid: number | undefined, session: string | null): Env {
  const set = (names: string[], value: string | number | null | undefined): [string, string][] =>
    value ? names.map((name) => [name, String(value)]) : [];
  return Object.fromEntries([
    ...variables.byNearestProgram ? set(variables.marks, 1) : [],
    ...set(variables.pid, pid),
    ...set(variables.session, session),
  ]);
}
