import { BusError, describeError } from "../platform/errors.ts";
import { decodeValue, encodeValue } from "./encoding.ts";
import { damaged, explainFailure } from "./failures.ts";
import type { Entry, Key, Range, Table, Topic, Transaction } from "./table.ts";

/** The version of the stored data that this release reads and writes. */
export const FORMAT_VERSION: number = 1;

/** The one key that every transaction checks and rewrites. That makes range reads as safe as single ones. */
export const HEAD_KEY: Deno.KvKey = ["head"];

// Deno KV's own maximum.
const BATCH = 500;

interface Head {
  format: number;
  counters: Record<string, number>;
}

/** What an access needs from its store. */
export interface AccessContext {
  kv: Deno.Kv;
  where: string;
  clock: () => number;
  /** Told how many keys each read fetched. */
  onRead: (keys: number) => void;
}

/** One attempt at a read or a transaction: it reads through to KV and gathers its writes until `commit`. */
export class Access implements Transaction {
  readonly now: number;
  /** The doorbells that the gathered writes ring. */
  readonly topics: Set<Topic> = new Set();
  readonly #context: AccessContext;
  readonly #head: Head;
  readonly #headVersion: string | null;
  readonly #writes = new Map<string, { key: Deno.KvKey; value: unknown }>();
  #counted = false;

  private constructor(context: AccessContext, head: Deno.KvEntryMaybe<unknown>) {
    this.#context = context;
    this.now = context.clock();
    this.#headVersion = head.versionstamp;
    this.#head = head.versionstamp === null ? { format: FORMAT_VERSION, counters: {} } : this.#checkHead(head.value);
  }

  /** Starts an access, refusing a store that is newer than this release or damaged. */
  static async begin(context: AccessContext): Promise<Access> {
    context.onRead(1);
    return new Access(context, await explained(context.kv.get(HEAD_KEY), context.where));
  }

  /** Whether there is anything to commit. */
  get changed(): boolean {
    return this.#counted || this.#writes.size > 0;
  }

  counter(name: string): number {
    return this.#head.counters[name] ?? 0;
  }

  next(name: string): number {
    this.#counted = true;
    return this.#head.counters[name] = this.counter(name) + 1;
  }

  async get<K extends Key, V>(table: Table<K, V>, key: K): Promise<V | undefined> {
    const full = [table.name, ...key];
    const written = this.changed ? this.#writes.get(JSON.stringify(full)) : undefined;
    if (written) return written.value as V | undefined;
    this.#context.onRead(1);
    const entry = await explained(this.#context.kv.get(full), this.#context.where);
    return entry.versionstamp === null ? undefined : this.#decode(entry.value) as V;
  }

  async list<K extends Key, V>(table: Table<K, V>, range: Range = {}): Promise<Entry<K, V>[]> {
    const { limit, reverse } = range;
    if (limit === 0) return [];
    const batchSize = Math.min(limit ?? BATCH, BATCH);
    const entries = this.#context.kv.list(selector(table.name, range), { limit, reverse, batchSize });
    const found = await explained(Array.fromAsync(entries), this.#context.where);
    this.#context.onRead(found.length);
    return found.map((entry) => ({ key: entry.key.slice(1) as unknown as K, value: this.#decode(entry.value) as V }));
  }

  set<K extends Key, V>(table: Table<K, V>, key: K, value: V | undefined, options?: { quiet: boolean }): void {
    const full = [table.name, ...key];
    this.#writes.set(JSON.stringify(full), { key: full, value });
    if (table.topic && !options?.quiet) this.topics.add(table.topic);
  }

  delete<K extends Key, V>(table: Table<K, V>, key: K): void {
    this.set(table, key, undefined);
  }

  /** Commits the writes. Returns false, having changed nothing, if another transaction committed since `begin`. */
  async commit(): Promise<boolean> {
    const operation = this.#context.kv.atomic()
      .check({ key: HEAD_KEY, versionstamp: this.#headVersion })
      .set(HEAD_KEY, encodeValue(this.#head));
    for (const { key, value } of this.#writes.values()) {
      if (value === undefined) operation.delete(key);
      else operation.set(key, encodeValue(value));
    }
    return (await explained(operation.commit(), this.#context.where)).ok;
  }

  #decode(bytes: unknown): unknown {
    try {
      return decodeValue(bytes);
    } catch (error) {
      throw damaged(this.#context.where, describeError(error));
    }
  }

  #checkHead(bytes: unknown): Head {
    const head = this.#decode(bytes) as Partial<Head> | null;
    const { where } = this.#context;
    if (typeof head?.format === "number" && head.format > FORMAT_VERSION) {
      const versions = `format ${head.format}; this one knows ${FORMAT_VERSION}`;
      throw new BusError("store_newer", `the store in ${where} was written by a newer muxbus (${versions})`, {
        hint: "upgrade muxbus",
      });
    }
    if (head?.format !== FORMAT_VERSION || !head.counters) throw damaged(where, "it has no format version");
    return head as Head;
  }
}

function selector(table: string, { prefix = [], start, end }: Range): Deno.KvListSelector {
  if (start && end) return { start: [table, ...start], end: [table, ...end] };
  if (start) return { prefix: [table, ...prefix], start: [table, ...start] };
  return end ? { prefix: [table, ...prefix], end: [table, ...end] } : { prefix: [table, ...prefix] };
}

function explained<T>(operation: Promise<T>, where: string): Promise<T> {
  return operation.catch((error: unknown) => Promise.reject(explainFailure(error, where)));
}
