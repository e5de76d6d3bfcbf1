import { BusError, describeError } from "../platform/errors.ts";
import { type Database, HEAD_KEY, type Row } from "./database.ts";
import { decodeValue, encodeValue } from "./encoding.ts";
import { damaged, explainFailure } from "./failures.ts";
import type { IsFresh, RecentRows } from "./recent_rows.ts";
import type { Entry, Key, Range, Table, Topic, Transaction } from "./table.ts";

export { HEAD_KEY };

/** The version of the stored data that this release reads and writes. */
export const FORMAT_VERSION: number = 1;

/** The value of the head key. */
export interface Head {
  format: number;
  counters: Record<string, number>;
  /** How many commits there have been. */
  commits?: number;
  /** How often each doorbell has rung, which tells those who watch the head whom to wake. */
  rings?: Partial<Record<Topic, number>>;
}

/** What an access needs from its store. */
export interface AccessContext {
  database: Database;
  where: string;
  clock: () => number;
  recent: RecentRows;
  /** No commit will check what it reads. */
  onlyReads: boolean;
  /** Told how many keys each read gave, be it from memory. */
  onRead: (keys: number) => void;
}

/** One attempt at a read or a transaction: it reads through to KV and gathers its writes until `commit`. */
export class Access implements Transaction {
  readonly now: number;
  readonly commits: number;
  /** The doorbells that the gathered writes ring. */
  readonly topics: Set<Topic> = new Set();
  readonly #context: AccessContext;
  readonly #head: Head;
  readonly #headVersion: string | null;
  readonly #writes = new Map<string, { key: Key; value: unknown }>();
  readonly #isFresh: IsFresh | undefined;
  #counted = false;

  private constructor(context: AccessContext, head: Row | undefined, fetches: number) {
    this.#context = context;
    this.now = context.clock();
    this.#headVersion = head?.versionstamp ?? null;
    this.#head = !head ? { format: FORMAT_VERSION, counters: {} } : this.#checkHead(head.value);
    this.commits = this.#head.commits ?? 0;
    context.recent.follow(this.commits);
    // A read must not go back in time, so after a fetch it looks at the head again before it takes a remembered row.
    let check = { fetches, isCurrent: Promise.resolve(true) };
    this.#isFresh = !context.onlyReads ? undefined : () => {
      const { fetches } = context.recent;
      if (check.fetches !== fetches) check = { fetches, isCurrent: this.isCurrent() };
      return check.isCurrent;
    };
  }

  /** Starts an access, refusing a store that is newer than this release or damaged. */
  static async begin(context: AccessContext): Promise<Access> {
    context.onRead(1);
    const { fetches } = context.recent;
    return new Access(context, await explained(context.database.get(HEAD_KEY), context.where), fetches);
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
    const id = JSON.stringify(full);
    const written = this.#writes.get(id);
    if (written) return written.value as V | undefined;
    const { database, where, recent, onRead } = this.#context;
    onRead(1);
    const entry = await recent.get(this.commits, full, () => explained(database.get(full), where), this.#isFresh);
    return entry && this.#decode(entry.value) as V;
  }

  async list<K extends Key, V>(table: Table<K, V>, range: Range = {}): Promise<Entry<K, V>[]> {
    const { limit, reverse } = range;
    if (limit === 0) return [];
    const [prefix, start, end] = [range.prefix ?? [], range.start, range.end].map((key) => key && [table.name, ...key]);
    const span = { prefix: prefix!, start, end, limit, reverse };
    const { database, where, recent, onRead } = this.#context;
    const found = await recent.list(this.commits, span, () => explained(database.list(span), where), this.#isFresh);
    onRead(found.length);
    return found.map((entry) => ({ key: entry.key.slice(1) as unknown as K, value: this.#decode(entry.value) as V }));
  }

  set<K extends Key, V>(table: Table<K, V>, key: K, value: V | undefined, options?: { quiet: boolean }): void {
    const full = [table.name, ...key];
    const id = JSON.stringify(full);
    this.#writes.set(id, { key: full, value });
    if (table.topic && !options?.quiet) this.topics.add(table.topic);
  }

  ring(topic: Topic): void {
    this.topics.add(topic);
  }

  delete<K extends Key, V>(table: Table<K, V>, key: K): void {
    this.set(table, key, undefined);
  }

  /** Commits the writes. Returns false, having changed nothing, if another transaction committed since `begin`. */
  async commit(wanted: () => boolean): Promise<boolean> {
    for (const topic of this.topics) (this.#head.rings ??= {})[topic] = (this.#head.rings?.[topic] ?? 0) + 1;
    this.#head.commits = this.commits + 1;
    const writes = [{ key: HEAD_KEY, value: this.#head }, ...this.#writes.values()]
      .map(({ key, value }) => ({ key, value: value === undefined ? undefined : encodeValue(value) }));
    const { database, where, recent } = this.#context;
    const stored = await explained(database.commit(this.#headVersion, writes, wanted), where);
    if (stored) recent.wrote(this.commits, writes);
    return stored;
  }

  /** Whether nothing has been committed since `begin`, so that all the reads saw one state. */
  async isCurrent(): Promise<boolean> {
    const head = await explained(this.#context.database.get(HEAD_KEY), this.#context.where);
    return (head?.versionstamp ?? null) === this.#headVersion;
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

function explained<T>(operation: Promise<T>, where: string): Promise<T> {
  return operation.catch((error: unknown) => Promise.reject(explainFailure(error, where)));
}
