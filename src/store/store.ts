import { formatDuration } from "../platform/duration.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { withoutSuspension } from "../platform/process/suspend.ts";
import { ifInTime, sleep, unlessAborted, withDeadline } from "../platform/timers.ts";
import { Access } from "./access.ts";
import type { Backend } from "./backend.ts";
import { Doorbell, type Listener } from "./doorbell.ts";
import { explainFailure, isContention, Outage, unconfirmed } from "./failures.ts";
import { LocalBackend } from "./local_backend.ts";
import { RecentRows } from "./recent_rows.ts";
import { SharedBackend } from "./shared/shared_backend.ts";
import { busDir, storeToken, storeUrl } from "./location.ts";
import type { Reader, Topic, Transaction } from "./table.ts";

const DEFAULT_DEADLINE_MS = 10_000;
const END_TURN_MS = 500;
const OUTAGE_PAUSE_MS = 200;
const RETRY: unique symbol = Symbol("retry");

/** Settings of a {@link Store}. */
export interface StoreOptions {
  /** How long one read or transaction may take. A suspended process can hold the writers' lock for ever. */
  deadlineMs?: number;
  /** The time, in epoch milliseconds. */
  clock?: () => number;
}

/** What a store has in common with its views. */
interface Common {
  readonly recent: RecentRows;
  readonly doorbells: Map<Topic, Doorbell>;
  readonly onExit: () => void;
  /** How many reads and transactions are under way. */
  accesses: number;
  keysRead: number;
  local?: Store;
}

/** How far one read or transaction has come. */
interface Progress {
  /** Whether its deadline has passed or its signal has aborted. */
  isGivenUp(): boolean;
  /** A commit is under way or has been made. */
  committing: boolean;
  /** Another writer overtook its last attempt. */
  hasLost: boolean;
}

/** The bus's only truth. Nothing is opened until the first read or transaction. */
export class Store {
  /** The time, in epoch milliseconds. */
  readonly now: () => number;
  readonly #backend: Backend;
  readonly #deadlineMs: number;
  #signal: AbortSignal | undefined;
  #common: Common = {
    recent: new RecentRows(),
    doorbells: new Map(),
    // Closing waits for an access under way, which a suspended process can hold up for ever.
    onExit: () => this.#common.accesses === 0 ? this.#backend.leave?.() : undefined,
    accesses: 0,
    keysRead: 0,
  };

  constructor(backend: Backend, options: StoreOptions = {}) {
    this.#backend = backend;
    this.#deadlineMs = options.deadlineMs ?? DEFAULT_DEADLINE_MS;
    this.now = options.clock ?? Date.now;
  }

  /** How many keys have been read so far. */
  get keysRead(): number {
    return this.#common.keysRead;
  }

  /**
   * A view of this store for work that `signal` cancels. After an abort no commit starts, and a read or a transaction
   * rejects at once with the signal's reason, unless its commit is under way. A view needs no closing.
   */
  withSignal(signal: AbortSignal): Store {
    const view = new Store(this.#backend, { deadlineMs: this.#deadlineMs, clock: this.now });
    view.#common = this.#common;
    view.#signal = this.#signal ? AbortSignal.any([this.#signal, signal]) : signal;
    return view;
  }

  /** The store for what must stay on this machine: this one, unless it is shared. It needs no closing. */
  local(): Store {
    const backend = this.#backend.localBackend;
    if (!backend) return this;
    const local = this.#common.local ??= new Store(backend, { deadlineMs: this.#deadlineMs, clock: this.now });
    return this.#signal ? local.withSignal(this.#signal) : local;
  }

  /** Runs `work` without holding up any writer. Its later reads may see commits that its counters do not. */
  read<T>(work: (reader: Reader) => T | Promise<T>): Promise<T> {
    return this.#persist(async () => await work(await this.#begin({ onlyReads: true })));
  }

  /**
   * Runs `work` and commits what it wrote, then rings the doorbells. If it throws, nothing is written. It may run more
   * than once, so it must have no other effect, and it must not start another transaction.
   */
  transact<T>(work: (tx: Transaction) => T | Promise<T>): Promise<T> {
    return this.#persist(async (progress) => {
      await this.#explained(() => this.#backend.open());
      // From before the turn: the lock is granted on another thread, and a stop could fall in between.
      return await withoutSuspension(() => this.#inTurn(work, progress));
    });
  }

  /** The id of the process whose turn to write it is, or last was. It is only a hint: it may be another namespace's. */
  lastWriter(): number | undefined {
    return this.#backend.lastWriter?.();
  }

  /** The stopped process of this machine that keeps the writers out, if there is one. */
  stoppedHolder(): number | undefined {
    return this.#backend.stoppedHolder?.();
  }

  /** Starts to listen for commits on a topic. */
  listen(topic: Topic): Listener {
    return this.#doorbell(topic).listen();
  }

  /** Closes the database and the watchers. */
  close(): void {
    removeEventListener("unload", this.#common.onExit);
    for (const doorbell of this.#common.doorbells.values()) doorbell.close();
    this.#common.local?.close();
    this.#backend.close();
  }

  async #inTurn<T>(work: (tx: Transaction) => T | Promise<T>, progress: Progress): Promise<T | typeof RETRY> {
    const endTurn = await this.#explained(() =>
      this.#backend.takeTurn(this.#deadlineMs, progress.hasLost, this.#signal)
    );
    if (!endTurn) return RETRY;
    let access: Access;
    let result: T | typeof RETRY;
    try {
      access = await this.#begin({ onlyReads: false });
      result = await this.#attempt(access, work, progress);
    } finally {
      const ended = endTurn();
      // A server that stalls now must not make a commit that it has confirmed look failed.
      if (ended) await ifInTime(ended, END_TURN_MS);
    }
    progress.hasLost = result === RETRY;
    if (result === RETRY) return RETRY;
    for (const topic of access.topics) this.#doorbell(topic).ring();
    return result;
  }

  async #attempt<T>(
    access: Access,
    work: (tx: Transaction) => T | Promise<T>,
    progress: Progress,
  ): Promise<T | typeof RETRY> {
    // With no commit to check them, a result or a refusal could rest on reads from before and after another host's.
    const isTorn = async (): Promise<boolean> => Boolean(this.#backend.isShared) && !await access.isCurrent();
    let result: T;
    try {
      result = await work(access);
    } catch (error) {
      if (!isContention(error) && await isTorn()) return RETRY;
      throw error;
    }
    if (progress.isGivenUp()) return RETRY;
    if (!access.changed) return await isTorn() ? RETRY : result;
    progress.committing = true;
    let stored = false;
    try {
      stored = await access.commit(() => !progress.isGivenUp());
    } finally {
      progress.committing = stored;
    }
    return stored ? result : RETRY;
  }

  async #begin({ onlyReads }: { onlyReads: boolean }): Promise<Access> {
    const database = await this.#explained(() => this.#backend.open());
    return await Access.begin({
      database,
      where: this.#backend.where,
      clock: this.now,
      recent: this.#common.recent,
      onlyReads,
      onRead: (keys) => this.#common.keysRead += keys,
    });
  }

  /** Repeats `attempt` through contention until it succeeds or the deadline passes. */
  #persist<T>(attempt: (progress: Progress) => Promise<T | typeof RETRY>): Promise<T> {
    const signal = this.#signal;
    let isLate = false;
    const progress: Progress = {
      isGivenUp: () => isLate || Boolean(signal?.aborted),
      committing: false,
      hasLost: false,
    };
    const attempts = async (): Promise<T> => {
      for (let count = 1; !progress.isGivenUp(); count++) {
        try {
          const result = await attempt(progress);
          if (result !== RETRY) return result;
        } catch (error) {
          if (!isContention(error)) throw error;
          if (error instanceof Outage) await sleep(OUTAGE_PAUSE_MS, signal);
        }
        await sleep(Math.random() * Math.min(2 ** count, 50), signal);
      }
      throw signal?.aborted ? signal.reason : this.#busy(progress);
    };
    addEventListener("unload", this.#common.onExit);
    this.#common.accesses++;
    const running = attempts().finally(() => this.#common.accesses--);
    return withDeadline(unlessAborted(running, signal, () => progress.committing), this.#deadlineMs, () => {
      isLate = true;
      return this.#busy(progress);
    });
  }

  #busy({ committing }: Progress): BusError {
    const late = `the store in ${this.#backend.where} did not answer within ${formatDuration(this.#deadlineMs)}`;
    if (committing) return unconfirmed(late);
    const pid = this.stoppedHolder();
    if (pid) {
      return new BusError("store_busy", `${late}, and nothing was changed`, {
        hint: `a suspended muxbus process, pid ${pid}, is holding it: resume it with \`kill -CONT ${pid}\`, or end it`,
        details: { pid },
      });
    }
    return new BusError("store_busy", `${late}, and nothing was changed`, {
      hint: this.#backend.isShared
        ? "check its server and the network, and that no muxbus process here is suspended"
        : "a suspended muxbus process may be holding it: resume or end that process",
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
    const doorbell = this.#common.doorbells.get(topic) ?? new Doorbell(this.#backend, topic);
    this.#common.doorbells.set(topic, doorbell);
    return doorbell;
  }
}

/** The store that the environment names. */
export function openStore(env: Env, options?: StoreOptions): Store {
  const [url, directory] = [storeUrl(env), busDir(env)];
  return new Store(
    url ? new SharedBackend(url, storeToken(env), directory) : new LocalBackend(directory),
    options,
  );
}
