import { readHolds } from "../../leases/lease_store.ts";
import * as lifecycle from "../../threads/lifecycle.ts";
import type { Thread } from "../../threads/thread.ts";
import { sweepTrash } from "../../threads/cleanup/trash.ts";
import { type Context, startDaemon } from "../context.ts";

// The rest of a longer thread is left to the daemon.
const SWEEP_BATCHES = 4;

/** Makes an empty thread. */
export function newThread({ store }: Context, { id, about = "" }: { id: string; about?: string }): Promise<Thread> {
  return store.transact((tx) => lifecycle.createThread(tx, id, about));
}

/** Closes a thread, unless a live lease was claimed in it. */
export function closeThread({ store, env }: Context, { id }: { id: string }): Promise<Thread> {
  return store.transact(async (tx) => await lifecycle.closeThread(tx, id, await readHolds(tx, env)));
}

/** Opens a closed thread again. */
export function reopenThread({ store }: Context, { id }: { id: string }): Promise<Thread> {
  return store.transact((tx) => lifecycle.reopenThread(tx, id));
}

/** Deletes a thread, which must be empty without `force`. Returns how many messages went with it. */
export async function removeThread(
  context: Context,
  { id, force = false }: { id: string; force?: boolean },
): Promise<number> {
  const { store, env } = context;
  const count = await store.transact(async (tx) =>
    await lifecycle.removeThread(tx, id, { force, leases: await readHolds(tx, env) })
  );
  if (!await sweepTrash(store, SWEEP_BATCHES).catch(() => false)) await startDaemon(context);
  return count;
}
