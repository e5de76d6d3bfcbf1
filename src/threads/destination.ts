import { currentPane, type PaneRef } from "../panes/pane.ts";
import { workspaceOf, type WorkspaceRef } from "../panes/workspace.ts";
import { type Env, setting } from "../platform/env.ts";
import { workingDirectory } from "../platform/files.ts";
import { lastPathPart } from "../platform/text.ts";
import { withDeadline } from "../platform/timers.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { findThread, requireOpenThread, requireThread } from "./catalog.ts";
import { createThread } from "./lifecycle.ts";
import { checkThreadId, GLOBAL, slug, type Thread } from "./thread.ts";
import { linkedThread, saveLink } from "./workspace_links.ts";

const LOOKUP_MS = 2000;
const MAX_STEM = 60;

/** Which thread a command means: one by its id, or whichever belongs to a workspace. */
export type Destination =
  | {
    id: string;
    /** Why this is `global` although the caller is in a pane. */
    fallback?: string;
  }
  | {
    workspace: WorkspaceRef;
    /** What to name the thread after, if it has to be made. */
    label: string;
  };

/** The thread that `--thread` or the environment names, else that of the caller's workspace, else `global`. */
export async function findDestination(env: Env, flag: string | undefined): Promise<Destination> {
  const named = flag?.trim() || setting(env, "THREAD", "BERMUDA");
  const pane = named ? undefined : currentPane(env);
  return pane ? await destinationOfPane(pane, env) : { id: checkThreadId(named ?? GLOBAL) };
}

/** The thread of the workspace that holds a pane, or `global` if its multiplexer does not tell in time. */
async function destinationOfPane(pane: PaneRef, env: Env): Promise<Destination> {
  const found = await withDeadline(workspaceOf(pane, env), LOOKUP_MS, () => new Error(`${pane.mux} did not answer`))
    .catch((error: Error) => ({ reason: error.message }));
  if ("reason" in found) return { id: GLOBAL, fallback: found.reason };
  const { ref, info } = found;
  return { workspace: ref, label: info.named ? info.label : lastPathPart(workingDirectory() ?? "") };
}

/** The thread to read. A workspace has none until something is written there. */
export async function threadToRead(reader: Reader, destination: Destination): Promise<Thread | undefined> {
  const id = await idOf(reader, destination);
  return id === undefined ? undefined : await requireThread(reader, id);
}

/** The thread to write to. A workspace's is made on its first write. */
export async function threadToWrite(tx: Transaction, destination: Destination): Promise<Thread> {
  const known = await idOf(tx, destination);
  if (known !== undefined || "id" in destination) return await requireOpenThread(tx, known ?? GLOBAL);
  const { workspace, label } = destination;
  const about = `the ${label || workspace.id} ${workspace.mux === "tmux" ? "window" : "workspace"}`;
  const thread = await createThread(tx, await freeThreadId(tx, label), about, workspace);
  saveLink(tx, { workspace, thread: thread.id });
  return thread;
}

async function idOf(reader: Reader, destination: Destination): Promise<string | undefined> {
  return "id" in destination ? destination.id : await linkedThread(reader, destination.workspace);
}

/** An id made from `label` that no thread has. */
export async function freeThreadId(reader: Reader, label: string): Promise<string> {
  const stem = slug(slug(label).slice(0, MAX_STEM));
  const usable = stem !== "" && stem !== GLOBAL;
  let id = usable ? stem : undefined;
  while (id === undefined || await findThread(reader, id)) {
    id = `${usable ? stem : "ws"}-${crypto.randomUUID().slice(0, 6)}`;
  }
  return id;
}
