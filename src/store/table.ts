/** The parts of a key, after its table's name. */
export type Key = readonly (string | number)[];

/** The doorbells. A waiter listens to the one for the kind of change that it cares about. */
export type Topic = "agents" | "leases" | "threads" | "mentions" | `${"agents" | "leases"}-${number}`;

/** A family of keys `K` with values `V`. Each module declares its own tables, and only the archive also reads them. */
export interface Table<K extends Key, V> {
  /** The first part of every key. It is part of the store's format. */
  readonly name: string;
  /** The doorbell that a write to this table rings. */
  readonly topic?: Topic;
  /** Never set: it only carries the types. */
  readonly shape?: [K, V];
}

/** A key with its value. */
export interface Entry<K extends Key, V> {
  key: K;
  value: V;
}

/** Which keys of a table to read. */
export interface Range {
  /** Only keys that begin with these parts and have more. */
  prefix?: Key;
  /** The first key, inclusive. It begins with `prefix`. */
  start?: Key;
  /** The key to stop before. It begins with `prefix`. */
  end?: Key;
  limit?: number;
  /** From the last key to the first. */
  reverse?: boolean;
}

/** Read access to the store. */
export interface Reader {
  /** When this access began, in epoch milliseconds. */
  readonly now: number;
  /** How many commits there had been by then. */
  readonly commits: number;
  /** The last number that the counter gave out, or 0. */
  counter(name: string): number;
  /** One value. In a transaction this sees the transaction's own writes. */
  get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): Promise<V | undefined>;
  /** Entries in key order. In a transaction this does not see the transaction's own writes. */
  list<K extends Key, V>(table: Table<K, V>, range?: Range): Promise<Entry<K, V>[]>;
}

/** Reads, and writes that commit together or not at all, as if no other process ran meanwhile. */
export interface Transaction extends Reader {
  /** The next number of a counter. */
  next(name: string): number;
  /** Stores a value. A `quiet` write rings no doorbell. */
  set<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>, value: NoInfer<V>, options?: { quiet: boolean }): void;
  /** Rings one more doorbell after the commit. */
  ring(topic: Topic): void;
  /** Removes a key, present or not. */
  delete<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): void;
}

/** The values of a table, in key order. */
export async function values<K extends Key, V>(reader: Reader, table: Table<K, V>, range?: Range): Promise<V[]> {
  return (await reader.list(table, range)).map((entry) => entry.value);
}
