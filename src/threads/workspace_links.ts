import { serverKey } from "../panes/pane.ts";
import type { WorkspaceRef } from "../panes/workspace.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";

/** Which thread a workspace has. It is deleted when the workspace goes, so that a reused id starts afresh. */
export interface Link {
  workspace: WorkspaceRef;
  thread: string;
}

type Key = [server: string, instance: string, workspace: string];

const LINKS: Table<Key, Link> = { name: "workspace" };

/** The id of a workspace's thread, if it has one. */
export async function linkedThread(reader: Reader, workspace: WorkspaceRef): Promise<string | undefined> {
  return (await reader.get(LINKS, keyOf(workspace)))?.thread;
}

/** The link of every workspace that is not known to be gone. */
export function allLinks(reader: Reader): Promise<Link[]> {
  return values(reader, LINKS);
}

/** Gives a workspace its thread. */
export function saveLink(tx: Transaction, link: Link): void {
  tx.set(LINKS, keyOf(link.workspace), link);
}

/** Deletes the link, unless the workspace has another thread by now. */
export async function dropLink(tx: Transaction, { workspace, thread }: Link): Promise<void> {
  if (await linkedThread(tx, workspace) === thread) tx.delete(LINKS, keyOf(workspace));
}

function keyOf(workspace: WorkspaceRef): Key {
  return [serverKey(workspace), workspace.instance, workspace.id];
}
