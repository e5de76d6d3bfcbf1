import { adapterOf } from "../../panes/adapters.ts";
import { enclosingServers, paneFromId } from "../../panes/current_pane.ts";
import { isPaneId, type PaneRef, samePane, serverKey } from "../../panes/pane.ts";
import { findHarnessIn } from "../../panes/typing/pane_view.ts";
import { refusalError, refuse } from "../../panes/typing/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import type { AgentDetail } from "../api/methods.ts";
import { occupantsOf, type RegistryApi } from "../api/registry_api.ts";
import { MCP_KIND, paneOf } from "../registry/agent.ts";
import { unknownAgent } from "../registry/records.ts";
import { deathOf, hasExited } from "../status/liveness.ts";

/** What the user called the pane that a command is aimed at. */
export interface TargetName {
  /** An agent's id or a pane's. */
  id: string;
  /** It was picked from a list of agents, so it is an agent's id even if it has the form of a pane's. */
  agentOnly?: boolean;
}

/** The pane that a command is aimed at. */
export interface Target {
  /** What the user called it. */
  id: string;
  pane: PaneRef;
  /** The agent that is meant, or the one in a pane that was named by its id. */
  agent?: AgentDetail;
  /** It was named by its pane's id, so whatever runs there is meant. */
  raw: boolean;
  /** The kind of coding agent that its pane's processes show, where the record names none. */
  seenKind?: string;
}

/** The pane of the agent `id`, or the pane with that id. */
export async function findTarget(api: RegistryApi, { id, agentOnly }: TargetName): Promise<Target> {
  const { env } = api.caller;
  const [agent, raw] = [await api.find(id), agentOnly ? undefined : paneFromId(id, env)];
  const pane = agent && paneOf(agent, env);
  if (pane && !(raw && outranks(raw, pane, env))) return { id, pane, agent, raw: false };
  if (raw) return { id, pane: raw, agent: await liveOccupant(api, raw), raw: true };
  if (!agent) throw unknownAgent(id);
  throw new BusError("no_pane", `${id} has no pane`, {
    hint: `give it one with \`muxbus report --id ${id} --pane PANE\``,
  });
}

/** Like {@link findTarget}. A coding agent with no hooks may have a record like a shell's, and is told from one. */
export async function findReadingTarget(api: RegistryApi, name: TargetName): Promise<Target> {
  const target = await findTarget(api, name);
  if (target.raw || !passesForShell(target.agent)) return target;
  return { ...target, seenKind: (await findHarnessIn(target.pane, api.caller.env))?.kind };
}

/** Like {@link findReadingTarget}. An MCP session's client may be an editor, so its pane must be named as a pane. */
export async function findTypingTarget(api: RegistryApi, name: TargetName): Promise<Target> {
  const target = await findReadingTarget(api, name);
  const { id, pane, agent, raw } = target;
  if (raw || agent?.agent !== MCP_KIND) return target;
  if (id === pane.id && !name.agentOnly) return { ...target, raw: true };
  throw new BusError("unknown_kind", `${id} is an MCP session, and its pane may not take a prompt`, {
    hint: `mention @${id} in a post, or name the pane ${pane.id}`,
  });
}

/** Whether a record is like that of a plain shell which reported itself: it has no kind and no process. */
export function passesForShell(agent: AgentDetail | undefined): boolean {
  return !agent?.agent && !agent?.process && agent?.state !== "ended";
}

/** Throws if the agent that is meant has died and another has its pane, whose screen would pass for its own. */
export async function requireOwnPane(api: RegistryApi, { id, pane, agent, raw }: Target): Promise<void> {
  if (raw || !agent || !deathOf(agent, undefined, api.caller.env)) return;
  const successor = await liveOccupant(api, pane);
  // An older record with no process cannot be proved dead, but it is no successor.
  if (!successor || (!successor.process && successor.updated < agent.updated)) return;
  throw refusalError(
    refuse("not_foreground", `it has ended, and its pane now belongs to ${successor.id}`, "shell"),
    id,
  );
}

async function liveOccupant(api: RegistryApi, pane: PaneRef): Promise<AgentDetail | undefined> {
  return (await occupantsOf(api, pane)).find((each) => !hasExited(each, api.caller.env));
}

/** The record that the caller means by `id`, which differs only if that is the id of panes on several servers. */
export async function recordMeantBy(api: RegistryApi, id: string): Promise<string> {
  if (!isPaneId(id) || !(await api.find(id))?.place) return id;
  return (await findTarget(api, { id })).agent?.id ?? id;
}

/** An unnamed agent goes by its pane's id. But under a server that has another pane of that id, that pane is meant. */
function outranks(raw: PaneRef, agentPane: PaneRef, env: Env): boolean {
  if (samePane(raw, agentPane) || !enclosingServers(env).some(({ mux }) => mux === raw.mux)) return false;
  // Where a move gives a pane a new id, its agent still goes by the old one.
  return serverKey(raw) !== serverKey(agentPane) || adapterOf(raw)?.keepsIdOnMove === true;
}
