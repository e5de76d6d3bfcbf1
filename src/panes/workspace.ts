import type { Env } from "../platform/env.ts";
import type { SnapshotResult, WorkspaceInfo } from "./multiplexer.ts";
import type { PaneRef, ServerRef } from "./pane.ts";
import { snapshots } from "./snapshots.ts";

/** One tmux window or herdr workspace, for as long as it lives. */
export interface WorkspaceRef extends ServerRef {
  /** The run of the server that it belongs to. */
  instance: string;
  id: string;
}

/** A workspace, and what its server says of it. */
export interface FoundWorkspace {
  ref: WorkspaceRef;
  info: WorkspaceInfo;
}

/** The workspace that holds a pane, or the reason why that cannot be told. */
export async function workspaceOf(
  pane: PaneRef,
  env: Env,
  signal?: AbortSignal,
): Promise<FoundWorkspace | { reason: string }> {
  const seen = await snapshots([pane], env, signal);
  const found = seen.pane(pane);
  if (found.status !== "present") return found;
  const snapshot = seen.server(pane);
  const instance = snapshot.status === "answered" ? snapshot.instance : "";
  const ref = { host: pane.host, mux: pane.mux, socket: pane.socket, instance, id: found.info.workspace };
  const info = judgeWorkspace(ref, snapshot);
  return typeof info === "string" ? { reason: `its workspace is ${info}` } : { ref, info };
}

/** Judges a workspace by the answer of its own server. `gone` is proved. */
export function judgeWorkspace(ref: WorkspaceRef, snapshot: SnapshotResult): WorkspaceInfo | "gone" | "unknown" {
  if (snapshot.status !== "answered") return snapshot.status === "stopped" ? "gone" : "unknown";
  return (snapshot.instance === ref.instance && snapshot.workspaces.find(({ id }) => id === ref.id)) || "gone";
}
