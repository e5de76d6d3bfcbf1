import type { Store } from "../../store/store.ts";

/** Polls the store once a second, for the chores that have nothing to do until the store changes. */
export class StoreWatcher {
  /** What the last poll threw, if it failed. */
  failure: unknown;
  #commits: number | undefined;
  #changedAt = performance.now();
  #change = new AbortController();

  /** Aborts at the next poll that finds a new commit, or when the watcher stops. Get it before reading the store. */
  get change(): AbortSignal {
    return this.#change.signal;
  }

  /** How long it is since a poll found a new commit. */
  get unchangedMs(): number {
    return performance.now() - this.#changedAt;
  }

  /** Polls until `signal` aborts, and also as soon as there is a mention to deliver. */
  async run(store: Store, signal: AbortSignal): Promise<void> {
    const listener = store.listen("mentions");
    for (; !signal.aborted; await listener.next(Infinity, signal)) {
      const commits = await this.#poll(store);
      // A failure counts as a change, so that the chores run into the failure and log it.
      if (commits !== undefined && commits === this.#commits) continue;
      this.#change.abort("the store has changed");
      [this.#commits, this.#changedAt, this.#change] = [commits, performance.now(), new AbortController()];
    }
    listener.close();
    this.#change.abort("the daemon is stopping");
  }

  async #poll(store: Store): Promise<number | undefined> {
    try {
      const commits = await store.read((reader) => reader.commits);
      this.failure = undefined;
      return commits;
    } catch (error) {
      this.failure = error;
    }
  }
}
