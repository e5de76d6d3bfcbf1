// setTimeout fires at once when given more than this.
const MAX_TIMER = 2 ** 31 - 1;
const DEADLINE_STEP = 500;

/** Work under a deadline. A function gets a signal that aborts at the deadline; a promise cannot be stopped. */
export type Work<T> = Promise<T> | ((signal: AbortSignal) => Promise<T>);

/** Calls `action` after `ms`, however long that is. The returned function cancels it. */
export function after(ms: number, action: () => void): () => void {
  let timer: ReturnType<typeof setTimeout>;
  const arm = (left: number): void => {
    const step = Math.min(left, MAX_TIMER);
    timer = setTimeout(left > step ? () => arm(left - step) : action, step);
  };
  arm(Math.max(0, Math.ceil(ms)));
  return () => clearTimeout(timer);
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = (): void => {
      cancel();
      signal?.removeEventListener("abort", finish);
      resolve();
    };
    const cancel = after(ms, finish);
    signal?.addEventListener("abort", finish);
  });
}

/**
 * Settles like `work`, or rejects with `late()` once `ms` have passed. The time is counted in steps, so that a process
 * which was itself suspended does not blame `work` on waking.
 */
export function withDeadline<T>(work: Work<T>, ms: number, late: () => Error): Promise<T> {
  let controller: AbortController | undefined;
  const running = typeof work === "function" ? work((controller = new AbortController()).signal) : work;
  if (ms === Infinity) return running;
  return new Promise((resolve, reject) => {
    const steps = Math.max(2, Math.ceil(ms / DEADLINE_STEP));
    let cancel: () => void;
    const giveUp = (): void => {
      const error = late();
      reject(error);
      controller?.abort(error);
    };
    const wait = (left: number): void => {
      cancel = after(ms / steps, () => left > 1 ? wait(left - 1) : giveUp());
    };
    wait(steps);
    running.then(resolve, reject).finally(() => cancel());
  });
}

/** The result of `work`, or undefined if it fails or takes over `ms`. */
export function ifInTime<T>(work: Work<T>, ms: number): Promise<T | undefined> {
  return withDeadline(work, ms, () => new Error("it took too long")).catch(() => undefined);
}

/** Settles like `work`, or rejects with the signal's reason as soon as it aborts. `mustFinish` can overrule an abort. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal, mustFinish?: () => boolean): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const onAbort = (): void => mustFinish?.() ? undefined : reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}
