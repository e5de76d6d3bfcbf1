import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import type { WorkspaceRef } from "../../panes/workspace.ts";
import { type Env, setting } from "../../platform/env.ts";
import type { Reader } from "../../store/table.ts";
import { findThread } from "../../threads/catalog.ts";
import { readMessages } from "../../threads/messages.ts";
import { GLOBAL, type Thread } from "../../threads/thread.ts";
import { linkedThread } from "../../threads/workspace_links.ts";

/** The thread that an agent's variables choose in place of its workspace's. */
export function chosenThread(env: Env): string | undefined {
  return setting(env, "THREAD", "BERMUDA");
}

/** The threads whose events an agent hears: its own, if it has one yet, and then `global`. */
export async function threadsOf(
  reader: Reader,
  { env, memory }: { env: Env; memory: SessionMemory },
): Promise<Thread[]> {
  const own = chosenThread(env) ?? (memory.workspace && await linkedThread(reader, memory.workspace));
  const found = await Promise.all([...new Set([own ?? GLOBAL, GLOBAL])].map((id) => findThread(reader, id)));
  return found.flatMap((thread) => thread ?? []);
}

/**
 * The memory of an agent that has just been seen in `workspace`. If it has moved there, the thread's events from before
 * it was last seen elsewhere count as heard: they are history, and not news.
 */
export async function seenInWorkspace(
  reader: Reader,
  memory: SessionMemory,
  workspace: WorkspaceRef,
): Promise<SessionMemory> {
  const seen = { ...memory, workspace, workspaceSeenAt: reader.now };
  const id = await linkedThread(reader, workspace);
  if (id === undefined || id === (memory.workspace && await linkedThread(reader, memory.workspace))) return seen;
  const thread = await findThread(reader, id);
  if (!thread || !memory.heard || thread.generation in memory.heard) return seen;
  const [last] = await readMessages(reader, thread, "event", {
    from: [0, 0],
    before: [memory.workspaceSeenAt ?? 0, 0],
    limit: 1,
    reverse: true,
  });
  return { ...seen, hasMoved: true, heard: { ...memory.heard, [thread.generation]: last?.ordinal ?? 0 } };
}
