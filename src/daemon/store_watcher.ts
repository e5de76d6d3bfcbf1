import type { Store } from "../store/store.ts";

/** Looks at the store once a second, on behalf of all in the daemon that has nothing to do until the store changes. */
export class StoreWatcher {
  /** What the last look threw, if it failed. */
  failure: unknown;
  #commits: number | undefined;
  #changedAt = performance.now();
  #change = new AbortController();

  /** Aborts at the next look that finds a new commit, or when the pulse stops. Take it before reading. */
  get change(): AbortSignal {
    return this.#change.signal;
  }

  /** How long it is since a look found a new commit. */
  get stillMs(): number {
    return performance.now() - this.#changedAt;
  }

  /** Looks until `signal` aborts, and also as soon as there is a mention to deliver. */
  async run(store: Store, signal: AbortSignal): Promise<void> {
    const listener = store.listen("mentions");
    for (; !signal.aborted; await listener.next(Infinity, signal)) {
      const commits = await this.#look(store);
      // A failure counts as a change, so that the chores meet it and log it.
      if (commits !== undefined && commits === this.#commits) continue;
      this.#change.abort("the store has changed");
      [this.#commits, this.#changedAt, this.#change] = [commits, performance.now(), new AbortController()];
    }
    listener.close();
    this.#change.abort("the daemon is stopping");
  }

  async #look(store: Store): Promise<number | undefined> {
    try {
      const commits = await store.read((reader) => reader.commits);
      this.failure = undefined;
      return commits;
    } catch (error) {
      this.failure = error;
    }
  }
}
