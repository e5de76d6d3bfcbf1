// setTimeout fires at once when given more than this.
const MAX_TIMER = 2 ** 31 - 1;
const SHORT_TIMER = 1000;
const DEADLINE_STEP = 500;

// On the current Deno, the first setTimeout loads Node's timers, which takes longer than a whole commit.
let timersAreLoaded = Deno.version.deno.startsWith("1.");

/** Calls `action` after `ms`, however long that is. The returned function cancels it. */
export function after(ms: number, action: () => void): () => void {
  if (ms <= SHORT_TIMER && !timersAreLoaded) return afterShort(ms, action);
  timersAreLoaded = true;
  let timer: ReturnType<typeof setTimeout>;
  const arm = (left: number): void => {
    const step = Math.min(left, MAX_TIMER);
    timer = setTimeout(left > step ? () => arm(left - step) : action, step);
  };
  arm(Math.max(0, Math.ceil(ms)));
  return () => clearTimeout(timer);
}

/** A signal's timer loads nothing. It cannot be cleared, only ignored, so it is for short times. */
function afterShort(ms: number, action: () => void): () => void {
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(ms)));
  const fire = (): void => action();
  signal.addEventListener("abort", fire);
  return () => signal.removeEventListener("abort", fire);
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
 * Settles like `work`, or rejects with `late()` once `ms` have passed. `work` itself is not stopped. The time is counted
 * in steps, so that a process which was itself suspended does not blame `work` on waking.
 */
export function withDeadline<T>(work: Promise<T>, ms: number, late: () => Error): Promise<T> {
  if (ms === Infinity) return work;
  return new Promise((resolve, reject) => {
    const steps = Math.max(2, Math.ceil(ms / DEADLINE_STEP));
    let cancel: () => void;
    const wait = (left: number): void => {
      cancel = after(ms / steps, () => left > 1 ? wait(left - 1) : reject(late()));
    };
    wait(steps);
    work.then(resolve, reject).finally(() => cancel());
  });
}
