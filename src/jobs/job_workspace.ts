import type { PaneSetting } from "../agents/control/launch.ts";
import { multiplexerFor } from "../panes/connect.ts";
import { currentPane, currentServer, paneVariables } from "../panes/current_pane.ts";
import { isOverflowOf } from "../panes/tiling.ts";
import { workspaceOf, type WorkspaceRef } from "../panes/workspace.ts";
import type { Env } from "../platform/env.ts";
import { BusError, hasCode } from "../platform/errors.ts";
import { type Caller, resolvePath } from "../platform/process/caller.ts";
import { selfCommand } from "../platform/process/self.ts";
import type { Store } from "../store/store.ts";
import type { Reader } from "../store/table.ts";
import { replaceThread, requireThread } from "../threads/catalog.ts";
import { freeThreadId } from "../threads/destination.ts";
import { closeThread, createThread, type LeaseInThread, removeThread } from "../threads/lifecycle.ts";
import { dropLink, saveLink } from "../threads/workspace_links.ts";

// The workspace's first pane runs `thread log --follow` in the background of this shell, for three reasons:
// - The job's command reports as being in that pane. With a shell in the foreground, no mention is typed there.
// - Ctrl-C in the pane does not end the workspace.
// - The shell outlives the follower, since the end of the workspace would close the thread while the job runs.
const BEHIND_A_SHELL = `set -m; "$@" </dev/null & trap 'kill $!; exit' HUP TERM; trap '' INT QUIT; wait; ` +
  "trap - HUP TERM; while read -r line; do :; done";

/** A workspace that was opened for one job run, with its thread. */
export interface JobWorkspace {
  thread: string;
  workspace: WorkspaceRef;
  /** The variables that make a process count as being in it. */
  variables: Record<string, string>;
}

/** Opens a workspace with a thread of its own. Its first pane follows that thread. */
export async function openJobWorkspace(
  store: Store,
  env: Env,
  { caller, newPane, label, about }: { caller: Caller; newPane: PaneSetting; label: string; about: string },
): Promise<JobWorkspace> {
  const { id } = await store.transact(async (tx) => await createThread(tx, await freeThreadId(tx, label), about));
  try {
    const pane = await multiplexerFor(currentServer(caller.env), newPane.env).open({
      command: ["/bin/sh", "-c", BEHIND_A_SHELL, "sh", ...selfCommand(), "thread", "log", "--follow", "--thread", id],
      cwd: caller.cwd ?? resolvePath(caller, "."),
      env: newPane.variables,
      unwanted: newPane.unwanted,
      near: currentPane(caller.env)?.id,
      window: id,
      ownWorkspace: true,
      inputOff: true,
    });
    const found = await workspaceOf(pane, env);
    if ("reason" in found) throw new BusError("unreachable", `the run's workspace did not open: ${found.reason}`);
    const workspace = found.ref;
    await store.transact(async (tx) => {
      const thread = await requireThread(tx, id);
      await replaceThread(tx, thread, { ...thread, workspace });
      saveLink(tx, { workspace, thread: id });
    });
    const variables = { ...paneVariables(pane, workspace.id, caller.env), MUXBUS_THREAD: id, BERMUDA_THREAD: id };
    return { thread: id, workspace, variables };
  } catch (error) {
    await store.transact((tx) => removeThread(tx, id, { force: false, leases: [] })).catch(() => {});
    throw error;
  }
}

/** Closes a job run's workspace, its panes and its thread. Returns false if a live lease keeps the thread open. */
export async function closeJobWorkspace(
  store: Store,
  env: Env,
  jobWorkspace: JobWorkspace,
  liveLeases: (reader: Reader) => Promise<LeaseInThread[]>,
): Promise<boolean> {
  let closed = false;
  try {
    await closeWorkspace(jobWorkspace, env);
  } finally {
    closed = await closeItsThread(store, jobWorkspace, liveLeases);
  }
  return closed;
}

async function closeWorkspace({ workspace, thread }: JobWorkspace, env: Env): Promise<void> {
  const multiplexer = multiplexerFor(workspace, env);
  // After a restart of the server, the same id is somebody else's workspace.
  const snapshot = await multiplexer.snapshot();
  if (snapshot.status !== "answered" || snapshot.instance !== workspace.instance) return;
  const overflow = snapshot.workspaces.filter(({ label }) => isOverflowOf(thread, label));
  for (const { id } of [...overflow, workspace]) {
    await multiplexer.closeWorkspace(id).catch((error: unknown) => {
      if (!hasCode(error, "gone")) throw error;
    });
  }
}

async function closeItsThread(
  store: Store,
  { thread, workspace }: JobWorkspace,
  liveLeases: (reader: Reader) => Promise<LeaseInThread[]>,
): Promise<boolean> {
  try {
    await store.transact(async (tx) => {
      await closeThread(tx, thread, await liveLeases(tx));
      await dropLink(tx, { workspace, thread });
    });
    return true;
  } catch (error) {
    if (!hasCode(error, "thread_has_lease", "unknown_thread")) throw error;
    return error.code === "unknown_thread";
  }
}
