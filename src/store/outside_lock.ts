// Slow work whose need shows only inside a transaction, such as a look at the disk for the rows that it has read.
// The transaction ends with no write, the work is done with the writers' lock free, and the transaction runs again.
import type { Store } from "./store.ts";
import type { Reader, Transaction } from "./table.ts";

/** Reads and transactions that share the results of their slow work. */
export type SlowWorkStore = Pick<Store, "read" | "transact">;

interface Known {
  results: Map<string, unknown>;
  /** Slow work must wait until the transaction has ended. */
  postpones: boolean;
}

// Others can keep adding rows that need more work. After so many rounds it is done in place, so that nobody starves.
const MAX_ROUNDS = 12;

const knownTo = new WeakMap<Reader, Known>();

class Postponed extends Error {
  readonly work: () => Promise<void>;

  constructor(work: () => Promise<void>) {
    super("slow work waits for the end of the transaction");
    this.work = work;
  }
}

/** A view of a store for one piece of business, whose transactions leave the lock for {@link outsideLock}. */
export function withSlowWork(store: Store): SlowWorkStore {
  const results = new Map<string, unknown>();
  const knowing = <R extends Reader>(reader: R, postpones: boolean): R => {
    knownTo.set(reader, { results, postpones });
    return reader;
  };
  return {
    read: (work) => store.read((reader) => work(knowing(reader, false))),
    async transact<T>(work: (tx: Transaction) => T | Promise<T>): Promise<T> {
      for (let round = 1;; round++) {
        try {
          return await store.transact((tx) => work(knowing(tx, round < MAX_ROUNDS)));
        } catch (error) {
          if (!(error instanceof Postponed)) throw error;
          await error.work();
        }
      }
    },
  };
}

/**
 * The result of `work` for each of `subjects`, worked out once for each `kind` and subject. Only a transaction of
 * {@link withSlowWork} ends for it: any other access does the work in place.
 */
export async function outsideLock<T>(
  reader: Reader,
  kind: string,
  subjects: string[],
  work: (subject: string) => T | Promise<T>,
): Promise<Map<string, T>> {
  const known = knownTo.get(reader) ?? { results: new Map(), postpones: false };
  knownTo.set(reader, known);
  const missing = new Set(subjects.filter((subject) => !known.results.has(`${kind} ${subject}`)));
  const doMissing = async (): Promise<void> => {
    for (const subject of missing) known.results.set(`${kind} ${subject}`, await work(subject));
  };
  if (missing.size > 0 && known.postpones) throw new Postponed(doMissing);
  await doMissing();
  return new Map(subjects.map((subject) => [subject, known.results.get(`${kind} ${subject}`) as T]));
}
