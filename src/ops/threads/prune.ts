import { pruneTurns } from "../../agents/answers/finished_turns.ts";
import { LOSSES, readHolds } from "../../leases/lease_store.ts";
import { BusError } from "../../platform/errors.ts";
import { type Pruned, pruneTable, pruneThreads } from "../../threads/cleanup/prune.ts";
import type { Context } from "../context.ts";

/** What to prune. */
export interface PruneInput {
  /** In milliseconds. */
  olderThan: number;
  /** Absent for every thread. */
  thread?: string;
  /** Count, and change nothing. */
  dryRun?: boolean;
}

/** Deletes old messages and answers and, when no thread is named, old records of lost leases and of turns. Returns the counts. */
export async function prune(
  { store, env }: Context,
  input: PruneInput,
): Promise<Pruned & { losses: number; turns: number }> {
  const { olderThan, thread, dryRun = false } = input;
  if (olderThan <= 0) throw new BusError("usage", "--older-than must be more than zero", { hint: "try 90d" });
  const before = store.now() - olderThan;
  const pruned = await pruneThreads(store, { before, thread, dryRun, liveLeases: (reader) => readHolds(reader, env) });
  const losses = thread === undefined ? await pruneTable(store, LOSSES, dryRun, ({ at }) => at < before) : 0;
  const turns = thread === undefined ? await pruneTurns(store, before, dryRun) : 0;
  return { ...pruned, losses, turns };
}
