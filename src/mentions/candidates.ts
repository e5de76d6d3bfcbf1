import type { Agent } from "../agents/registry/agent.ts";
import { paneIdIn } from "../agents/identity/record_ids.ts";
import { listPaneNames, type PaneName } from "../agents/identity/pane_names.ts";
import { refreshDetected } from "../agents/herdr_sync/sync.ts";
import { deathOf } from "../agents/status/liveness.ts";
import { paneOf } from "../agents/registry/agent.ts";
import { listAgents } from "../agents/registry/records.ts";
import type { PaneInfo } from "../panes/multiplexer.ts";
import { type PaneRef, samePane, serverKey } from "../panes/pane.ts";
import { type Snapshots, snapshots } from "../panes/snapshots.ts";
import { judgeWorkspace, type WorkspaceRef } from "../panes/workspace.ts";
import { machineName } from "../platform/machine/name.ts";
import { lastPathPart } from "../platform/text.ts";
import type { MentionBus } from "./outbox.ts";
import { foldName } from "./parse.ts";
import { agentAddress, isProgramRecord, paneAddress } from "./recipient.ts";
import type { Candidate } from "./resolve.ts";

/** Everybody whom a mention could reach now. */
export interface Candidates {
  candidates: Candidate[];
  /** The multiplexers that could not be asked, each with the reason. */
  unasked: string[];
}

/** Gathers the agents and named panes that are not proved dead, and marks those in `workspace`. */
export async function findCandidates(bus: MentionBus, workspace: WorkspaceRef | undefined): Promise<Candidates> {
  const { store, env, policy } = bus;
  await refreshDetected(bus);
  const [agents, paneNames] = await store.read((reader) =>
    Promise.all([listAgents(reader, policy), listPaneNames(reader)])
  );
  const places = [
    ...agents.flatMap((agent) => paneOf(agent, env) ?? []),
    ...paneNames.map((paneName) => paneName.place),
  ];
  const servers = [...places, ...(workspace ? [workspace] : [])];
  const seen = await snapshots(servers, env);
  const inWorkspace = (info: PaneInfo | undefined): boolean =>
    Boolean(workspace && info && serverKey(info.ref) === serverKey(workspace) && info.workspace === workspace.id) &&
    judgeWorkspace(workspace!, seen.server(workspace!)) !== "gone";
  const live = agents.filter((agent) => !deathOf(agent, agent.place && seen.pane(agent.place), env));
  const registered = live.map((agent) => ofAgent(agent, paneOf(agent, env), paneNames, seen));
  const named = paneNames
    .filter(({ place }) => !registered.some(({ recipient }) => recipient.place && samePane(recipient.place, place)))
    .filter((paneName) => !deathOf({ ...paneName, state: "unknown" }, seen.pane(paneName.place), env))
    .map((paneName) => ofPaneName(paneName, seen));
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

function ofAgent(agent: Agent, place: PaneRef | undefined, paneNames: PaneName[], seen: Snapshots): Described {
  const info = infoOf(place, seen);
  const paneName = paneNames.find((candidate) => place && samePane(candidate.place, place));
  const name = paneIdIn(agent.id) ? paneName?.name ?? agent.id : agent.id;
  const fromShell = paneName?.fromShell && !isProgramRecord(agent);
  return {
    recipient: { address: agentAddress(agent.id), name, agent: agent.id, place, fromShell },
    names: folded([agent.id, paneName?.name, info?.agent?.name]),
    nicknames: folded([info?.label, lastPathPart(agent.cwd ?? info?.cwd ?? "")]),
    info,
  };
}

function ofPaneName({ name, place, fromShell }: PaneName, seen: Snapshots): Described {
  const info = infoOf(place, seen);
  const recipient = { address: paneAddress(place), name, place, fromShell };
  // A person's shell answers to its name, but is no agent: neither its directory nor `@all` reaches it.
  if (fromShell) return { recipient, names: folded([name]), nicknames: [], info: undefined };
  return { recipient, names: folded([name]), nicknames: folded([info?.label, lastPathPart(info?.cwd ?? "")]), info };
}

function infoOf(place: PaneRef | undefined, seen: Snapshots): PaneInfo | undefined {
  const pane = place && seen.pane(place);
  return pane?.status === "present" ? pane.info : undefined;
}

function folded(names: (string | undefined)[]): string[] {
  return names.flatMap((name) => name ? [foldName(name)] : []);
}
