import type { ResolvedCaller } from "../agents/identity/resolve.ts";
import { adapterOf } from "../panes/adapters.ts";
import type { WorkspaceRef } from "../panes/workspace.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { findThread, requireOpenThread, requireThread } from "./catalog.ts";
import { createThread } from "./lifecycle.ts";
import { checkThreadId, GLOBAL, slug, type Thread } from "./thread.ts";
import { linkedThread, saveLink } from "./workspace_links.ts";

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

/** The thread that a caller names, else that of its workspace, else `global`. */
export async function destinationOf(caller: Pick<ResolvedCaller, "thread">): Promise<Destination> {
  const thread = await caller.thread();
  return "workspace" in thread ? thread : { ...thread, id: checkThreadId(thread.id ?? GLOBAL) };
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
  const about = `the ${label || workspace.id} ${adapterOf(workspace)?.workspaceWord ?? "workspace"}`;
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
