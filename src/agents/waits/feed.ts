import { hasCode } from "../../platform/errors.ts";
import type { Listener } from "../../store/doorbell.ts";
import type { Store } from "../../store/store.ts";
import type { Topic } from "../../store/table.ts";
import { type Change, changesAfter, journalEnd } from "../registry/journal.ts";

const BATCH = 200;

/** A change, or a gap: the journal dropped the changes up to `position` before they were read, as after a long suspension. */
export type FeedItem = Change | { type: "gap"; missed: number; position: number };

/** Somebody who follows the registry's changes. */
export interface Follower {
  onItem(item: FeedItem): void;
  /** The feed has ended for good. */
  onError(error: unknown): void;
}

/** Follows the journal once for all the waiters and subscribers of a process. */
export class Feed {
  readonly #store: Store;
  readonly #topic: Topic;
  readonly #followers = new Set<Follower>();
  #running: { listener: Listener; ready: Promise<unknown> } | undefined;

  /** With a narrower `topic`, other changes still come, but only with the next ring or the periodic read. */
  constructor(store: Store, topic: Topic = "agents") {
    this.#store = store;
    this.#topic = topic;
  }

  /**
   * Passes on every change that commits after this resolves, and perhaps a few from just before. Returns the function
   * that stops it.
   */
  async follow(follower: Follower): Promise<() => void> {
    this.#followers.add(follower);
    if (!this.#running) {
      const listener = this.#store.listen(this.#topic);
      const ready = this.#store.read(journalEnd);
      this.#running = { listener, ready };
      ready.then((cursor) => this.#readOn(listener, cursor)).catch((error: unknown) => this.#fail(listener, error));
    }
    await this.#running.ready;
    return () => {
      if (this.#followers.delete(follower) && this.#followers.size === 0) this.#stop();
    };
  }

  async #readOn(listener: Listener, cursor: number): Promise<void> {
    let behind = false;
    while (true) {
      if (!behind) await listener.next();
      if (this.#running?.listener !== listener) return;
      const changes = await this.#read(cursor);
      if (this.#running?.listener !== listener) return;
      for (const change of changes) {
        const position = change.position - 1;
        if (position > cursor) this.#emit({ type: "gap", missed: position - cursor, position });
        this.#emit(change);
        cursor = change.position;
      }
      behind = changes.length === BATCH;
    }
  }

  async #read(cursor: number): Promise<Change[]> {
    try {
      return await this.#store.read((reader) => changesAfter(reader, cursor, BATCH));
    } catch (error) {
      // A stalled store is no reason to end a long wait: the next read starts from the same cursor.
      if (hasCode(error, "store_busy")) return [];
      throw error;
    }
  }

  #emit(item: FeedItem): void {
    for (const follower of this.#followers) follower.onItem(item);
  }

  #fail(listener: Listener, error: unknown): void {
    if (this.#running?.listener !== listener) return;
    const followers = [...this.#followers];
    this.#followers.clear();
    this.#stop();
    for (const follower of followers) follower.onError(error);
  }

  #stop(): void {
    this.#running?.listener.close();
    this.#running = undefined;
  }
}
