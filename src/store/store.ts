import { formatDuration } from "../platform/duration.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { sleep, withDeadline } from "../platform/timers.ts";
import { Access } from "./access.ts";
import type { Backend } from "./backend.ts";
import { Doorbell, type Listener } from "./doorbell.ts";
import { explainFailure, isContention } from "./failures.ts";
import { LocalBackend } from "./local_backend.ts";
import { stateDir } from "./state_dir.ts";
import type { Reader, Topic, Transaction } from "./table.ts";

const DEFAULT_DEADLINE_MS = 10_000;
const RETRY: unique symbol = Symbol("retry");

/** Settings of a {@link Store}. */
export interface StoreOptions {
  /** How long one read or transaction may take. A suspended process can hold the writers' lock for ever. */
  deadlineMs?: number;
  /** The time, in epoch milliseconds. */
  clock?: () => number;
}

interface Progress {
  givenUp: boolean;
  committing: boolean;
}

/** The bus's only truth. Nothing is opened until the first read or transaction. */
export class Store {
  /** How many keys have been read so far. */
  keysRead: number = 0;
  /** The time, in epoch milliseconds. */
  readonly now: () => number;
  readonly #backend: Backend;
  readonly #deadlineMs: number;
  readonly #doorbells = new Map<Topic, Doorbell>();
  #accesses = 0;
  // Closing waits for an access under way, which a suspended process can hold up for ever.
  readonly #onExit = (): void => this.#accesses === 0 ? this.#backend.leave?.() : undefined;

  constructor(backend: Backend, options: StoreOptions = {}) {
    this.#backend = backend;
    this.#deadlineMs = options.deadlineMs ?? DEFAULT_DEADLINE_MS;
    this.now = options.clock ?? Date.now;
    addEventListener("unload", this.#onExit);
  }

  /** Runs `work` without holding up any writer. Its later reads may see commits that its counters do not. */
  read<T>(work: (reader: Reader) => T | Promise<T>): Promise<T> {
    return this.#persist(async () => await work(await this.#begin()));
  }

  /**
   * Runs `work` and commits what it wrote, then rings the doorbells. If it throws, nothing is written. It may run more
   * than once, so it must have no other effect, and it must not start another transaction.
   */
  transact<T>(work: (tx: Transaction) => T | Promise<T>): Promise<T> {
    return this.#persist(async (progress) => {
      await this.#explained(() => this.#backend.open());
      const endTurn = await this.#explained(() => this.#backend.takeTurn(this.#deadlineMs));
      if (!endTurn) return RETRY;
      let access: Access;
      let result: T;
      try {
        access = await this.#begin();
        result = await work(access);
        if (progress.givenUp) return RETRY;
        progress.committing = access.changed;
        if (access.changed && !await access.commit()) return RETRY;
      } finally {
        progress.committing = false;
        endTurn();
      }
      for (const topic of access.topics) this.#doorbell(topic).ring();
      return result;
    });
  }

  /** Starts to listen for commits on a topic. */
  listen(topic: Topic): Listener {
    return this.#doorbell(topic).listen();
  }

  /** Closes the database and the watchers. */
  close(): void {
    removeEventListener("unload", this.#onExit);
    for (const doorbell of this.#doorbells.values()) doorbell.close();
    this.#backend.close();
  }

  async #begin(): Promise<Access> {
    const kv = await this.#explained(() => this.#backend.open());
    return await Access.begin({
      kv,
      where: this.#backend.where,
      clock: this.now,
      onRead: (keys) => this.keysRead += keys,
    });
  }

  /** Repeats `attempt` through contention until it succeeds or the deadline passes. */
  #persist<T>(attempt: (progress: Progress) => Promise<T | typeof RETRY>): Promise<T> {
    const progress: Progress = { givenUp: false, committing: false };
    const attempts = async (): Promise<T> => {
      for (let count = 1; !progress.givenUp; count++) {
        try {
          const result = await attempt(progress);
          if (result !== RETRY) return result;
        } catch (error) {
          if (!isContention(error)) throw error;
        }
        await sleep(Math.random() * Math.min(2 ** count, 50));
      }
      throw this.#busy(progress);
    };
    this.#accesses++;
    return withDeadline(attempts().finally(() => this.#accesses--), this.#deadlineMs, () => {
      progress.givenUp = true;
      return this.#busy(progress);
    });
  }

  #busy({ committing }: Progress): BusError {
    const late = `the store in ${this.#backend.where} did not answer within ${formatDuration(this.#deadlineMs)}`;
    return committing
      ? new BusError("store_unconfirmed", `${late}, and the change may or may not be stored`, {
        hint: "look before you repeat it",
      })
      : new BusError("store_busy", `${late}, and nothing was changed`, {
        hint: "a suspended muxbus process may be holding it: resume or end that process",
      });
  }

  async #explained<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (error) {
      throw explainFailure(error, this.#backend.where);
    }
  }

  #doorbell(topic: Topic): Doorbell {
    const doorbell = this.#doorbells.get(topic) ?? new Doorbell(this.#backend, topic);
    this.#doorbells.set(topic, doorbell);
    return doorbell;
  }
}

/** The store that the environment names. */
export function openStore(env: Env, options?: StoreOptions): Store {
  return new Store(new LocalBackend(stateDir(env)), options);
}
