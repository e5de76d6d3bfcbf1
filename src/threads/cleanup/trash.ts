import type { Store } from "../../store/store.ts";
import type { Table, Transaction } from "../../store/table.ts";
import { deleteCursors } from "../reading/cursors.ts";
import { deleteMessages } from "../messages.ts";

const TRASH: Table<[generation: number], { keepCursors?: true }> = { name: "trash" };
const SHELVES: Table<[generation: number], { shelf: number }> = { name: "shelf" };
const BATCH = 500;

/** Notes that nothing reads the messages of a generation any more. */
export function discardGeneration(tx: Transaction, generation: number): void {
  tx.set(TRASH, [generation], {});
}

/** Notes that nothing reads the messages on a shelf any more. */
export function discardShelf(tx: Transaction, shelf: number): void {
  tx.set(TRASH, [shelf], { keepCursors: true });
}

/** Notes the shelf that a generation's messages have moved to, so that it is freed with the generation. */
export function noteShelf(tx: Transaction, generation: number, shelf: number): void {
  tx.set(SHELVES, [generation], { shelf });
}

/** Frees the keys of removed threads, in up to `batches` commits. Returns whether it got them all. */
export async function sweepTrash(store: Store, batches: number): Promise<boolean> {
  for (let swept = 0;; swept++) {
    const [entry] = await store.read((reader) => reader.list(TRASH, { limit: 1 }));
    if (!entry || swept === batches) return !entry;
    await store.transact(async (tx) => {
      const [generation] = entry.key;
      const left = BATCH - await deleteMessages(tx, generation, BATCH);
      const now = await tx.get(TRASH, entry.key);
      if (!now || left === 0) return;
      if (!now.keepCursors) {
        if (await deleteCursors(tx, generation, left) === left) return;
        const moved = await tx.get(SHELVES, entry.key);
        if (moved) discardShelf(tx, moved.shelf);
        tx.delete(SHELVES, entry.key);
      }
      tx.delete(TRASH, entry.key);
    });
  }
}
