const MOST = 1000;

/**
 * The values that this process last wrote to the tables that are `remembered`. They are current for as long as no other
 * process commits, which spares a busy daemon one read for each report.
 */
export class RecentWrites {
  readonly #values = new Map<string, unknown>();
  #commit: number | undefined;

  /** The values by key, if the store still stands at our last commit. */
  at(commit: number): ReadonlyMap<string, unknown> | undefined {
    return commit === this.#commit ? this.#values : undefined;
  }

  /** Takes the writes of our commit with that number. */
  add(commit: number, writes: ReadonlyMap<string, unknown>): void {
    if (commit - 1 !== this.#commit || this.#values.size > MOST) this.#values.clear();
    for (const [key, value] of writes) this.#values.set(key, value);
    this.#commit = commit;
  }
}
