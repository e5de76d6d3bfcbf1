import type { Store } from "../store/store.ts";
import type { Table, Transaction } from "../store/table.ts";
import { deleteCursors } from "./cursors.ts";
import { deleteMessages } from "./messages.ts";

const TRASH: Table<[generation: number], Record<string, never>> = { name: "trash" };
const BATCH = 500;

/** Notes that nothing reads the messages of a generation any more. */
export function discardGeneration(tx: Transaction, generation: number): void {
  tx.set(TRASH, [generation], {});
}

/** Frees the keys of removed threads, in up to `batches` commits. Returns whether it got them all. */
export async function sweepTrash(store: Store, batches: number): Promise<boolean> {
  for (let swept = 0;; swept++) {
    const [entry] = await store.read((reader) => reader.list(TRASH, { limit: 1 }));
    if (!entry || swept === batches) return !entry;
    await store.transact(async (tx) => {
      const [generation] = entry.key;
      const left = BATCH - await deleteMessages(tx, generation, BATCH);
      if (await deleteCursors(tx, generation, left) < left) tx.delete(TRASH, entry.key);
    });
  }
}
