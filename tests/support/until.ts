const DEADLINE_MS = 30_000;
const MAX_PAUSE_MS = 100;

/** Polls until `condition` gives something truthy, and returns that. A throw counts as "not yet". */
export async function until<T>(
  condition: () => T | Promise<T>,
  what: string | (() => string),
  { deadlineMs = DEADLINE_MS } = {},
): Promise<NonNullable<Exclude<T, false>>> {
  const deadline = Date.now() + deadlineMs;
  for (let pause = 10;; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    let cause: unknown;
    try {
      const value = await condition();
      if (value) return value as NonNullable<Exclude<T, false>>;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) {
      throw new Error(`gave up waiting for: ${typeof what === "string" ? what : what()}`, cause ? { cause } : {});
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Whether `promise` is fulfilled within `ms`; a rejection is passed on. No timer is left behind. */
export async function within(ms: number, promise: Promise<unknown>): Promise<boolean> {
  const late = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => late.resolve(false), ms);
  try {
    return await Promise.race([promise.then(() => true), late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
