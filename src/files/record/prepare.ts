import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/table.ts";
import { Draft } from "./draft.ts";

/** Work on the file record that has been done once, and waits for its commit. */
export interface Prepared<T> {
  result: T;
  /** Hands it to another's transaction. False if it needs `commit`, as when the record has moved on. */
  join(tx: Transaction): boolean;
  /** Commits it through a view of the same store, and gives the result that holds. `also` joins the transaction. */
  commit(store: Store, also?: (tx: Transaction, result: T) => Promise<void>): Promise<T>;
}

/** Does `work` with the writers' lock free. Its commit does the work again, locked, if the record has moved on. */
export async function prepare<T>(
  store: Store,
  work: (draft: Draft, isLocked: boolean) => Promise<T>,
): Promise<Prepared<T>> {
  const [first, result] = await store.read(async (reader) => {
    const draft = new Draft(reader);
    return [draft, await work(draft, false)] as const;
  });
  const apply = async (tx: Transaction): Promise<T> => {
    if (first.applyTo(tx)) return result;
    const second = new Draft(tx);
    const again = await work(second, true);
    second.applyTo(tx);
    return again;
  };
  return {
    result,
    // A full draft leaves no room for other writes, and may have more to follow.
    join: (tx) => first.changed && !first.isFull && first.applyTo(tx),
    commit: async (view, also) =>
      !first.changed ? result : await view.transact(async (tx) => {
        const applied = await apply(tx);
        await also?.(tx, applied);
        return applied;
      }),
  };
}
