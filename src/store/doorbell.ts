import { after } from "../platform/timers.ts";
import type { Backend } from "./backend.ts";
import type { Topic } from "./table.ts";

// A ring is lost when its writer dies between the commit and the ring, so listeners look again now and then.
const SLOW_CHECK_MS = 1000;
// With no watcher to be had (inotify has a limit per user), looking again is all there is.
const DEAF_CHECK_MS = 100;

/** One waiter's ear at a doorbell. Make it before reading, so that no commit falls between the read and the wait. */
export interface Listener {
  /**
   * Resolves when it is time to read again: at once if the bell rang since the last call, else at the next ring, after
   * `ms`, at the slow check or when `signal` aborts.
   */
  next(ms?: number, signal?: AbortSignal): Promise<void>;
  /** Stops listening. */
  close(): void;
}

/** One topic's doorbell within a process. Its listeners share one watcher. */
export class Doorbell {
  readonly #backend: Backend;
  readonly #topic: Topic;
  readonly #ears = new Set<() => void>();
  #stopWatching: (() => void) | undefined;

  constructor(backend: Backend, topic: Topic) {
    this.#backend = backend;
    this.#topic = topic;
  }

  /** Wakes the listeners in this process and in all others. */
  ring(): void {
    this.#backend.ring(this.#topic);
    this.#wake();
  }

  /** Starts to listen. */
  listen(): Listener {
    let rung = false;
    let resume: (() => void) | undefined;
    const ear = (): void => {
      rung = true;
      resume?.();
    };
    this.#ears.add(ear);
    this.#stopWatching ??= this.#backend.watch(this.#topic, () => this.#wake());
    return {
      next: async (ms = Infinity, signal): Promise<void> => {
        if (!rung && !signal?.aborted) {
          const cancel = after(Math.min(ms, this.#stopWatching ? SLOW_CHECK_MS : DEAF_CHECK_MS), ear);
          signal?.addEventListener("abort", ear);
          await new Promise<void>((resolve) => resume = resolve);
          signal?.removeEventListener("abort", ear);
          cancel();
        }
        rung = false;
      },
      close: (): void => {
        this.#ears.delete(ear);
        ear();
      },
    };
  }

  /** Stops watching. The watcher outlives its listeners because making and ending one takes milliseconds. */
  close(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }

  #wake(): void {
    for (const ear of this.#ears) ear();
  }
}
