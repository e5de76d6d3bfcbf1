import type { Row, Span, Write } from "./database.ts";
import type { Key } from "./table.ts";

const MAX_BYTES = 2 * 1024 * 1024;
// Roughly what a key and its objects take.
const ROW_BYTES = 200;

type Stored = Pick<Row, "key" | "value">;

/** Whether the remembered rows are as new as all that an access has seen. */
export type IsFresh = () => Promise<boolean>;

/**
 * The rows that this process has read since another process last committed, kept up with its own writes. A daemon that
 * answers every hook is nearly the only writer, so this spares it most of its reads. Values stay encoded, since their
 * readers change them.
 */
export class RecentRows {
  readonly #rows = new Map<string, Stored[]>();
  /** By table, then by span. */
  readonly #lists = new Map<unknown, Map<string, Stored[]>>();
  #bytes = 0;
  /** How many commits the store has had, as of these rows. */
  #commits: number | undefined;
  /** How many fetches have ended. Each may have brought rows from after another process's commit. */
  fetches: number = 0;

  /** Forgets all, unless the store still stands at as many commits. */
  follow(commits: number): void {
    if (commits !== this.#commits) this.#clear();
    this.#commits = commits;
  }

  /** The row of a key, for an access that began at `commits`. */
  async get(
    commits: number,
    key: Key,
    fetch: () => Promise<Row | undefined>,
    isFresh?: IsFresh,
  ): Promise<Stored | undefined> {
    const fetchAll = (): Promise<Row[]> => fetch().then((row) => row ? [row] : []);
    return (await this.#through(commits, () => this.#rows, JSON.stringify(key), fetchAll, isFresh))[0];
  }

  /** The rows of a span, for an access that began at `commits`. */
  list(commits: number, span: Span, fetch: () => Promise<Row[]>, isFresh?: IsFresh): Promise<Stored[]> {
    const [table] = span.prefix;
    const lists = (): Map<string, Stored[]> => this.#lists.get(table) ?? this.#lists.set(table, new Map()).get(table)!;
    return this.#through(commits, lists, JSON.stringify(span), fetch, isFresh);
  }

  /** Takes the writes of a commit of this process, which followed `commits` others. */
  wrote(commits: number, writes: Write[]): void {
    this.follow(commits);
    this.#commits = commits + 1;
    for (const { key, value } of writes) {
      for (const rows of this.#lists.get(key[0])?.values() ?? []) this.#bytes -= sizeOf(rows);
      this.#lists.delete(key[0]);
      // Rows that are only written, as the journal's are, would crowd out those that are read.
      const id = JSON.stringify(key);
      if (this.#rows.has(id)) this.#keep(() => this.#rows, id, value ? [{ key, value }] : []);
    }
  }

  async #through(
    commits: number,
    place: () => Map<string, Stored[]>,
    id: string,
    fetch: () => Promise<Row[]>,
    isFresh?: IsFresh,
  ): Promise<Stored[]> {
    const known = commits === this.#commits ? place().get(id) : undefined;
    if (known && (!isFresh || await isFresh())) return known;
    const rows = await fetch();
    this.fetches++;
    // Rows from after another process's commit do no harm: the next access sees that commit, and forgets them.
    if (commits === this.#commits) this.#keep(place, id, rows);
    return rows;
  }

  #keep(place: () => Map<string, Stored[]>, id: string, rows: Stored[]): void {
    const [old, bytes] = [place().get(id), sizeOf(rows)];
    if (old) this.#bytes -= sizeOf(old);
    if (this.#bytes + bytes > MAX_BYTES) this.#clear();
    if (bytes > MAX_BYTES) return;
    place().set(id, rows);
    this.#bytes += bytes;
  }

  #clear(): void {
    this.#rows.clear();
    this.#lists.clear();
    this.#bytes = 0;
  }
}

function sizeOf(rows: Stored[]): number {
  return rows.reduce((sum, { value }) => sum + ROW_BYTES + ((value as Uint8Array)?.length || 0), ROW_BYTES);
}
