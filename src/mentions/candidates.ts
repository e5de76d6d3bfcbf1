import type { Agent } from "../agents/registry/agent.ts";
import { listPaneNames, type PaneName } from "../agents/identity/pane_names.ts";
import { refreshDetected } from "../agents/herdr_sync/sync.ts";
import { deathOf } from "../agents/status/liveness.ts";
import { paneOf } from "../agents/registry/agent.ts";
import { readPolicy } from "../agents/registry/policy.ts";
import { listAgents } from "../agents/registry/records.ts";
import type { PaneInfo } from "../panes/multiplexer.ts";
import { type PaneRef, samePane, serverKey } from "../panes/pane.ts";
import { type Snapshots, snapshots } from "../panes/snapshots.ts";
import { judgeWorkspace, type WorkspaceRef } from "../panes/workspace.ts";
import type { Env } from "../platform/env.ts";
import { machineName } from "../platform/machine/name.ts";
import { lastPathPart } from "../platform/text.ts";
import type { Store } from "../store/store.ts";
import { agentAddress, isProgramRecord, paneAddress } from "./recipient.ts";
import type { Candidate } from "./resolve.ts";

/** Everybody whom a mention could reach now. */
export interface Candidates {
  candidates: Candidate[];
  /** The multiplexers that could not be asked, each with the reason. */
  unasked: string[];
}

/** Gathers the agents and named panes that are not proved dead, and marks those in `workspace`. */
export async function findCandidates(store: Store, env: Env, workspace: WorkspaceRef | undefined): Promise<Candidates> {
  const policy = readPolicy(env);
  await refreshDetected({ store, env, policy });
  const [agents, aliases] = await store.read((reader) =>
    Promise.all([listAgents(reader, policy), listPaneNames(reader)])
  );
  const places = [...agents.flatMap((agent) => paneOf(agent, env) ?? []), ...aliases.map((alias) => alias.place)];
  const servers = [...places, ...(workspace ? [workspace] : [])];
  const seen = await snapshots(servers, env);
  const inWorkspace = (info: PaneInfo | undefined): boolean =>
    Boolean(workspace && info && serverKey(info.ref) === serverKey(workspace) && info.workspace === workspace.id) &&
    judgeWorkspace(workspace!, seen.server(workspace!)) !== "gone";
  const live = agents.filter((agent) => !deathOf(agent, agent.place && seen.pane(agent.place), env));
  const registered = live.map((agent) => ofAgent(agent, paneOf(agent, env), aliases, seen));
  const named = aliases
    .filter(({ place }) => !registered.some(({ recipient }) => recipient.place && samePane(recipient.place, place)))
    .filter((alias) => !deathOf({ ...alias, state: "unknown" }, seen.pane(alias.place), env))
    .map((alias) => ofAlias(alias, seen));
  const unasked = servers.filter(({ host }) => host === machineName(env)).flatMap((server) => {
    const answer = seen.server(server);
    return answer.status === "unreachable" ? [`could not ask ${server.mux} who is live: ${answer.reason}`] : [];
  });
  return {
    candidates: [...registered, ...named].map(({ info, ...rest }) => ({ ...rest, inWorkspace: inWorkspace(info) })),
    unasked: [...new Set(unasked)],
  };
}

type Described = Omit<Candidate, "inWorkspace"> & { info: PaneInfo | undefined };

function ofAgent(agent: Agent, place: PaneRef | undefined, aliases: PaneName[], seen: Snapshots): Described {
  const info = infoOf(place, seen);
  const alias = aliases.find((candidate) => place && samePane(candidate.place, place));
  const name = agent.id === place?.id ? alias?.name ?? agent.id : agent.id;
  const fromShell = alias?.fromShell && !isProgramRecord(agent);
  return {
    recipient: { address: agentAddress(agent.id), name, agent: agent.id, place, fromShell },
    names: lowered([agent.id, alias?.name, info?.agent?.name]),
    nicknames: lowered([info?.label, lastPathPart(agent.cwd ?? info?.cwd ?? "")]),
    info,
  };
}

function ofAlias({ name, place, fromShell }: PaneName, seen: Snapshots): Described {
  const info = infoOf(place, seen);
  const recipient = { address: paneAddress(place), name, place, fromShell };
  // A person's shell answers to its name, but is no agent: neither its directory nor `@all` reaches it.
  if (fromShell) return { recipient, names: lowered([name]), nicknames: [], info: undefined };
  return { recipient, names: lowered([name]), nicknames: lowered([info?.label, lastPathPart(info?.cwd ?? "")]), info };
}

function infoOf(place: PaneRef | undefined, seen: Snapshots): PaneInfo | undefined {
  const pane = place && seen.pane(place);
  return pane?.status === "present" ? pane.info : undefined;
}

function lowered(names: (string | undefined)[]): string[] {
  return names.flatMap((name) => name ? [name.toLowerCase()] : []);
}
