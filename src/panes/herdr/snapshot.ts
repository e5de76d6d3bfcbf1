import { BusError, causeOf, hasCode } from "../../platform/errors.ts";
import type { HerdrCommand } from "./command.ts";
import { getPane, getState, type HerdrPane, type HerdrState } from "./replies.ts";
import type { DetectedAgent, PaneInfo, SnapshotResult } from "../multiplexer.ts";
import type { ServerRef } from "../pane.ts";

const MIN_VERSION = "0.8.2";

/** Asks a herdr server for everything. Its answer is never `stopped`: herdr brings its workspaces back on starting. */
export async function herdrSnapshot(server: ServerRef, herdr: HerdrCommand, ids: string[]): Promise<SnapshotResult> {
  try {
    const state = await supportedState(herdr);
    const missing = [...new Set(ids)].filter((id) => !state.panes.some((pane) => pane.pane_id === id));
    const moves = await Promise.all(missing.map((id) => moveOf(herdr, id)));
    return {
      status: "answered",
      instance: "",
      panes: state.panes.map((pane) => paneInfo(server, pane, state)),
      workspaces: state.workspaces.map(({ workspace_id: id, label }) => ({ id, label, named: true })),
      moved: new Map(moves),
    };
  } catch (error) {
    return { status: "unreachable", reason: causeOf(error) };
  }
}

/** All that a server holds. Throws `unreachable` if the server is too old. */
export async function supportedState(herdr: HerdrCommand): Promise<HerdrState> {
  const state = await getState(herdr);
  if (rank(state.version) >= rank(MIN_VERSION)) return state;
  throw new BusError("unreachable", `the herdr server is ${state.version}, and muxbus needs ${MIN_VERSION} or later`, {
    hint: "upgrade herdr and restart its server",
  });
}

function rank(version: string): number {
  return (/(\d+)\.(\d+)\.(\d+)/.exec(version) ?? []).slice(1).reduce((sum, part) => sum * 10_000 + Number(part), 0);
}

async function moveOf(herdr: HerdrCommand, id: string): Promise<[id: string, instance: string]> {
  try {
    return [id, (await getPane(herdr, id)).terminal_id];
  } catch (error) {
    if (hasCode(error, "gone")) return [id, ""];
    throw error;
  }
}

function paneInfo(server: ServerRef, pane: HerdrPane, { workspaces, agents }: HerdrState): PaneInfo {
  const session = /\/sessions\/([^/]+)\/herdr\.sock$/.exec(server.socket)?.[1] ?? "default";
  const workspace = workspaces.find((each) => each.workspace_id === pane.workspace_id);
  const agent = agents.find((each) => each.terminal_id === pane.terminal_id);
  return {
    ref: { ...server, instance: pane.terminal_id, id: pane.pane_id },
    workspace: pane.workspace_id,
    session,
    where: workspace ? `${session}:${workspace.number} ${workspace.label}` : session,
    label: pane.label ?? "",
    cwd: pane.foreground_cwd ?? pane.cwd ?? "",
    command: agent?.agent ?? "",
    dead: false,
    inCopyMode: false,
    rows: pane.scroll?.viewport_rows,
    agent: agent && detected(agent),
  };
}

function detected(agent: HerdrPane): DetectedAgent {
  return {
    kind: agent.agent ?? "",
    name: agent.name ?? undefined,
    status: agent.agent_status,
    session: agent.agent_session?.value,
    changes: agent.state_change_seq ?? 0,
  };
}
