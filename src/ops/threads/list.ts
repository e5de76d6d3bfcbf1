import { snapshots } from "../../panes/snapshots.ts";
import { judgeWorkspace } from "../../panes/workspace.ts";
import { closedThreads, openThreads } from "../../threads/catalog.ts";
import type { Thread } from "../../threads/thread.ts";
import type { Context } from "../context.ts";

/** Which threads to list. */
export interface ListInput {
  closed?: boolean;
  /** Ask the multiplexers about each thread's workspace. */
  workspaces?: boolean;
}

/** A thread in a list. */
export interface ListedThread extends Thread {
  /** Its workspace as it is now, if that was asked for. The label may have drifted from the thread's id. */
  workspaceNow?: { label: string } | "gone";
}

/** The open threads with `global` first, or else the closed ones. */
export async function listThreads({ store, env }: Context, input: ListInput = {}): Promise<ListedThread[]> {
  const threads = await store.read(input.closed ? closedThreads : openThreads);
  const workspaces = input.workspaces ? threads.flatMap((thread) => thread.workspace ?? []) : [];
  if (workspaces.length === 0) return threads;
  const seen = await snapshots(workspaces, env);
  return threads.map((thread): ListedThread => {
    const { workspace, closedAt } = thread;
    if (!workspace) return thread;
    const info = judgeWorkspace(workspace, seen.server(workspace));
    if (typeof info !== "string") return { ...thread, workspaceNow: { label: info.label || workspace.id } };
    return { ...thread, workspaceNow: info === "gone" || closedAt !== undefined ? "gone" : { label: workspace.id } };
  });
}
