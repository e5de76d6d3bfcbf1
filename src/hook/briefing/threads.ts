import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import { type Env, setting } from "../../platform/env.ts";
import type { Reader } from "../../store/table.ts";
import { findThread } from "../../threads/catalog.ts";
import { GLOBAL, type Thread } from "../../threads/thread.ts";
import { linkedThread } from "../../threads/workspace_links.ts";

/** The threads whose events an agent hears: its own, if it has one yet, and then `global`. */
export async function threadsOf(
  reader: Reader,
  { env, memory }: { env: Env; memory: SessionMemory },
): Promise<Thread[]> {
  const own = setting(env, "THREAD", "BERMUDA") ?? (memory.workspace && await linkedThread(reader, memory.workspace));
  const found = await Promise.all([...new Set([own ?? GLOBAL, GLOBAL])].map((id) => findThread(reader, id)));
  return found.flatMap((thread) => thread ?? []);
}
