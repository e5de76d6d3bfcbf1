import { formatIdentity, type Identity } from "../agents/identity/identity.ts";
import type { WorkspaceRef } from "../panes/workspace.ts";
import { BusError } from "../platform/errors.ts";
import { MAX_BODY, withinLimit } from "../platform/limits.ts";
import { counted } from "../platform/text.ts";
import type { Transaction } from "../store/table.ts";
import { findThread, replaceThread, requireThread, saveOpenThread } from "./catalog.ts";
import { endFactsOf } from "./facts/facts.ts";
import { GLOBAL, messageCount, type Thread } from "./thread.ts";
import { discardGeneration } from "./cleanup/trash.ts";
import { dropLink, linkedThread } from "./workspace_links.ts";

/** What the life cycle needs to know of a live lease. */
export interface LeaseInThread {
  resource: string;
  holder: Identity;
  thread: string;
}

/** Makes an empty thread. */
export async function createThread(
  tx: Transaction,
  id: string,
  about: string,
  workspace?: WorkspaceRef,
): Promise<Thread> {
  const existing = await findThread(tx, id);
  if (existing) {
    const hint = existing.closedAt === undefined
      ? `write to it with --thread ${id}`
      : `it is closed: \`muxbus thread reopen ${id}\``;
    throw new BusError("thread_exists", `thread ${id} already exists`, { hint });
  }
  const thread: Thread = {
    id,
    about: withinLimit("--about", about.trim(), MAX_BODY),
    createdAt: tx.now,
    generation: tx.next("generation"),
    ordinals: {},
    lastAt: 0,
    workspace,
  };
  saveOpenThread(tx, thread);
  return thread;
}

/** Removes a thread in one commit, however long it is. Its messages become trash to sweep. Returns how many. */
export async function removeThread(
  tx: Transaction,
  id: string,
  options: { force: boolean; leases: LeaseInThread[] },
): Promise<number> {
  const thread = await requireThread(tx, id);
  refuseIfNeeded(thread, options.leases, "removed");
  const count = messageCount(thread);
  if (count > 0 && !options.force) {
    throw new BusError("thread_not_empty", `thread ${id} holds ${counted(count, "message")}`, {
      hint: "pass --force to delete them with it",
    });
  }
  await endFactsOf(tx, thread);
  await replaceThread(tx, thread, undefined);
  if (thread.workspace) await dropLink(tx, { workspace: thread.workspace, thread: id });
  discardGeneration(tx, thread.generation);
  return count;
}

/** Closes a thread: it stays readable and takes no more messages. Closing a closed one changes nothing. */
export async function closeThread(tx: Transaction, id: string, leases: LeaseInThread[]): Promise<Thread> {
  const thread = await requireThread(tx, id);
  refuseIfNeeded(thread, leases, "closed");
  const closed = { ...thread, closedAt: thread.closedAt ?? tx.now };
  await replaceThread(tx, thread, closed);
  return closed;
}

/** Opens a closed thread. If its workspace has gone, it is from now on like one made by hand. */
export async function reopenThread(tx: Transaction, id: string): Promise<Thread> {
  const thread = await requireThread(tx, id);
  const linked = thread.workspace && await linkedThread(tx, thread.workspace) === id;
  const open = { ...thread, closedAt: undefined, workspace: linked ? thread.workspace : undefined };
  await replaceThread(tx, thread, open);
  return open;
}

/** A holder must be able to give a resource back where it took it. */
function refuseIfNeeded(thread: Thread, leases: LeaseInThread[], fate: string): void {
  if (thread.id === GLOBAL) {
    throw new BusError("thread_protected", `thread ${GLOBAL} cannot be ${fate}`, {
      hint: "it takes every write that names no thread",
    });
  }
  const lease = leases.find((held) => held.thread === thread.id);
  if (!lease) return;
  const held = `${formatIdentity(lease.holder)} holds ${lease.resource}, which was claimed there`;
  throw new BusError("thread_has_lease", `thread ${thread.id} cannot be ${fate}: ${held}`, {
    hint: "release it first, or wait for the lease to lapse",
  });
}
