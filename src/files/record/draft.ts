import type { Entry, Key, Range, Reader, Table, Transaction } from "../../store/table.ts";

const COUNTER = "files";
// A commit of Deno KV holds 1,000 writes and 800 KiB. The rest is for the writes that cannot be put off.
const MAX_WRITES = 500;
const MAX_CHARS = 200_000;

/**
 * Changes to the file record that are worked out with the writers' lock free, and committed if nobody else has changed
 * the record meanwhile. A value is fetched once, so it may be changed in place and then `set`.
 */
export class Draft {
  /** The number of this draft's commit among those to the file record. */
  readonly serial: number;
  readonly #reader: Reader;
  readonly #values = new Map<string, unknown>();
  readonly #writes = new Map<string, (tx: Transaction) => void>();
  readonly #sizes = new Map<string, number>();
  readonly #lists = new Map<string, Promise<Entry<Key, unknown>[]>>();
  #chars = 0;
  #isFilled = false;

  constructor(reader: Reader) {
    this.#reader = reader;
    this.serial = reader.counter(COUNTER) + 1;
  }

  /** Whether there is anything to commit. */
  get changed(): boolean {
    return this.#writes.size > 0;
  }

  /** Whether more work should be left to a later commit. */
  get isFull(): boolean {
    return this.#isFilled || this.#writes.size >= MAX_WRITES || this.#chars >= MAX_CHARS;
  }

  /** Makes this draft full, because one of its values nearly is. */
  fill(): void {
    this.#isFilled = true;
  }

  /** One value, as this draft has it. */
  async get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): Promise<V | undefined> {
    const id = idOf(table, key);
    if (!this.#values.has(id)) this.#remember(id, await this.#reader.get(table, key));
    return this.#values.get(id) as V | undefined;
  }

  /** The stored entries of a range, as this draft has them. Keys that it has added are not among them. */
  async list<K extends Key, V>(table: Table<K, V>, range?: Range): Promise<Entry<K, V>[]> {
    const id = JSON.stringify([table.name, range]);
    if (!this.#lists.has(id)) this.#lists.set(id, this.#reader.list(table, range));
    return (await this.#lists.get(id) as Entry<K, V>[]).flatMap(({ key, value: stored }) => {
      const value = this.#remember(idOf(table, key), stored) as V | undefined;
      return value === undefined ? [] : [{ key, value }];
    });
  }

  /** Stores a value. */
  set<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>, value: NoInfer<V>): void {
    const id = idOf(table, key);
    const size = id.length + JSON.stringify(value).length;
    this.#chars += size - (this.#sizes.get(id) ?? 0);
    this.#sizes.set(id, size);
    this.#values.set(id, value);
    this.#writes.set(id, (tx) => tx.set(table, key, value));
  }

  /** Removes a key. */
  delete<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): void {
    const id = idOf(table, key);
    this.#values.set(id, undefined);
    this.#writes.set(id, (tx) => tx.delete(table, key));
  }

  /** Hands the changes to a transaction. False, with nothing handed over, if the record has moved on. */
  applyTo(tx: Transaction): boolean {
    if (tx.counter(COUNTER) + 1 !== this.serial) return false;
    if (this.changed) tx.next(COUNTER);
    for (const write of this.#writes.values()) write(tx);
    return true;
  }

  #remember(id: string, stored: unknown): unknown {
    if (!this.#values.has(id)) this.#values.set(id, stored);
    return this.#values.get(id);
  }
}

/** The range of the keys that are paths below a directory. */
export function below(directory: string): Range {
  const start = directory.endsWith("/") ? directory : `${directory}/`;
  // "0" is the character after "/".
  return { start: [start], end: [`${start.slice(0, -1)}0`] };
}

function idOf(table: { name: string }, key: Key): string {
  return JSON.stringify([table.name, ...key]);
}
