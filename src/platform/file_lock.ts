import { unlessAborted, withDeadline } from "./timers.ts";
import { ownPid } from "./process/own.ts";

/**
 * An exclusive lock on a file, which the system releases when its process dies. One holder at a time also within a
 * process. A request that has reached the system cannot be withdrawn, so a process that gave up on one must end with
 * `Deno.exit`. Only one at a time gets that far.
 */
export class FileLock {
  readonly #file: Deno.FsFile;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.#file = Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  }

  /** Waits up to `ms` for the lock. Returns the function that releases it, or undefined at that time or an abort. */
  async acquire(ms: number, signal?: AbortSignal): Promise<(() => void) | undefined> {
    const released = Promise.withResolvers<void>();
    const locked = this.#turn.then(() => signal?.aborted || this.#tryAtOnce() ? undefined : this.#file.lock(true));
    this.#turn = locked.then(() => released.promise, () => {});
    const release = (): void => {
      this.#file.unlockSync();
      released.resolve();
    };
    let late: Error | undefined;
    try {
      await withDeadline(unlessAborted(locked, signal), ms, () => late = new Deno.errors.TimedOut());
      return release;
    } catch (error) {
      if (error !== late && error !== signal?.reason) throw error;
      locked.then(release).catch(() => {});
      return undefined;
    }
  }

  /** Writes this process's id into the file, for {@link lastSigner}. Call it with the lock held. */
  sign(): void {
    try {
      this.#file.seekSync(0, Deno.SeekMode.Start);
      this.#file.writeSync(new TextEncoder().encode(String(ownPid()).padEnd(10)));
    } catch {
      // A full disk. The lock holds all the same.
    }
  }

  /** Resolves once every request so far has had its turn, also those that were given up. */
  async settled(): Promise<void> {
    await this.#turn;
  }

  /** Waiting takes a trip to another thread, even for a free lock. Deno 1.41 has no other way. */
  #tryAtOnce(): boolean {
    return (this.#file as Partial<Deno.FsFile>).tryLockSync?.(true) ?? false;
  }

  /** Closes the file, which also releases the lock. */
  close(): void {
    this.#file.close();
  }
}

/** The id of the process that last signed the lock at `path`, if any has. */
export function lastSigner(path: string): number | undefined {
  try {
    return Number(Deno.readTextFileSync(path)) || undefined;
  } catch {
    return undefined;
  }
}
