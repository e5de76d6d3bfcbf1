// A cancelled timer stays in memory until its time is up, so a long wait is a series of timers.
const MAX_TIMER = 60_000;
const DEADLINE_STEP = 500;
// A process that has run for this long is a waiter or a daemon.
const SHORT_LIFE_MS = 1000;

/** Work under a deadline. A function gets a signal that aborts at the deadline; a promise cannot be stopped. */
export type Work<T> = Promise<T> | ((signal: AbortSignal) => Promise<T>);

/** Sets one timer, and returns the function that cancels it. */
function setTimer(ms: number, fire: () => void): () => void {
  if (performance.now() > SHORT_LIFE_MS) {
    const timer = setTimeout(fire, ms);
    return () => clearTimeout(timer);
  }
  // On the current Deno the first setTimeout loads Node's timers, which is an eighth of a short command. But a timer of
  // this kind wakes the process even when it is cancelled, and makes an error for nobody.
  const timer = AbortSignal.timeout(ms);
  timer.addEventListener("abort", fire);
  return () => timer.removeEventListener("abort", fire);
}

/** Calls `action` after `ms`, however long that is. The returned function cancels it. */
export function after(ms: number, action: () => void): () => void {
  let cancel: () => void;
  let left = Math.max(0, Math.ceil(ms)) || 0;
  const arm = (): void => {
    const step = Math.min(left, MAX_TIMER);
    left -= step;
    cancel = setTimer(step, () => left > 0 ? arm() : action());
  };
  arm();
  return () => cancel();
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
