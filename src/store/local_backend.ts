import { BusError } from "../platform/errors.ts";
import { FileLock, lastSigner } from "../platform/file_lock.ts";
import { statIfPresent } from "../platform/files.ts";
import { stoppedLockHolder } from "../platform/lock_holders.ts";
import { withoutVariables } from "../platform/process/own.ts";
import { withoutSuspension } from "../platform/process/suspend.ts";
import { system } from "../platform/system/current.ts";
import type { Backend } from "./backend.ts";
import type { Database } from "./database.ts";
import { noKv } from "./failures.ts";
import { inspect } from "./inspection.ts";
import { localDatabase } from "./local_database.ts";
import type { Topic } from "./table.ts";

const RING = new Uint8Array([0x0a]);
// With these, Deno would open another file, or none, or give each process a store in its own memory.
const KV_VARIABLES = ["DENO_KV_DB_MODE", "DENO_KV_PATH_PREFIX", "DENO_KV_REQUIRES_DISTRIBUTED_DATABASE"];
const LONG_JOURNAL_BYTES = 512 * 1024;

/** A store in a SQLite file of the state directory, with a lock file for turns and a file for each doorbell. */
export class LocalBackend implements Backend {
  readonly where: string;
  readonly #path: string;
  readonly #lockPath: string;
  readonly #bells = new Map<Topic, Deno.FsFile>();
  #lock: FileLock | undefined;
  #opening: Promise<Database> | undefined;
  #kv: Deno.Kv | undefined;
  #inode: number | null | undefined;

  constructor(directory: string) {
    this.where = directory;
    this.#path = `${directory}/store.db`;
    this.#lockPath = `${directory}/store.lock`;
  }

  open(): Promise<Database> {
    // Writing on to a deleted file would acknowledge commits that nobody can ever read.
    if (this.#kv && statIfPresent(this.#path)?.ino !== this.#inode) {
      return Promise.reject(
        new BusError("store_removed", `the store in ${this.where} was removed while in use`, {
          hint: "its leases and messages went with it, and the next command starts a new one",
        }),
      );
    }
    // Opening takes SQLite's own write lock, even in a process that will only read.
    return this.#opening ??= withoutSuspension(() => this.#openFile()).catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    });
  }

  async #openFile(): Promise<Database> {
    if (typeof Deno.openKv !== "function") throw noKv();
    // Processes that set up a new database at the same time only make each other fail.
    const endTurn = statIfPresent(this.#path)?.size ? undefined : await this.takeTurn(Infinity);
    try {
      // SQLite would make the file readable by everyone, and gives its journal the same mode.
      if (endTurn && !statIfPresent(this.#path)) Deno.writeFileSync(this.#path, new Uint8Array(), { mode: 0o600 });
      inspect(this.#path, this.where);
      this.#kv = await withoutVariables(KV_VARIABLES, () => Deno.openKv(this.#path));
      this.#inode = Deno.statSync(this.#path).ino;
      return localDatabase(this.#kv);
    } finally {
      endTurn?.();
    }
  }

  async takeTurn(ms: number, _hasLost?: boolean, signal?: AbortSignal): Promise<(() => void) | undefined> {
    if (!this.#lock) {
      this.#makeDirectory();
      this.#lock = new FileLock(this.#lockPath);
    }
    const endTurn = await this.#lock.acquire(ms, signal);
    if (endTurn) this.#lock?.sign();
    return endTurn;
  }

  lastWriter(): number | undefined {
    return lastSigner(this.#lockPath);
  }

  stoppedHolder(): number | undefined {
    return stoppedLockHolder(this.#lockPath, [this.#path, `${this.#path}-shm`]);
  }

  ring(topic: Topic): void {
    try {
      // Written in place: replacing the file would silence those who watch it.
      const bell = this.#bell(topic);
      bell.writeSync(RING);
      bell.seekSync(0, Deno.SeekMode.Start);
      if (system().reportsWritesAtClose && this.#bells.delete(topic)) bell.close();
    } catch {
      // The commit stands, and waiters find it at their next slow check.
    }
  }

  watch(topic: Topic, onRing: () => void): (() => void) | undefined {
    try {
      this.#makeDirectory();
      this.#bell(topic);
      const watcher = Deno.watchFs(this.#bellPath(topic));
      const relay = async (): Promise<void> => {
        for await (const event of watcher) if (event.kind !== "access") onRing();
      };
      relay().catch(() => {});
      return () => watcher.close();
    } catch {
      return undefined;
    }
  }

  leave(): void {
    // SQLite empties its journal when its last user closes it. If all just exit, the journal grows for ever, and each
    // command reads the whole of it on opening. Closing costs disk syncs, so a short journal is left as it is.
    // A process that has only read leaves it to the next that writes.
    try {
      if (this.#lock && Deno.statSync(`${this.#path}-wal`).size > LONG_JOURNAL_BYTES) this.close();
    } catch {
      // The next command tries again.
    }
  }

  close(): void {
    this.#kv?.close();
    this.#lock?.close();
    for (const bell of this.#bells.values()) bell.close();
    this.#bells.clear();
    this.#kv = this.#opening = this.#lock = undefined;
  }

  /** Once the store is open, a missing directory has been removed on purpose, and must stay so. */
  #makeDirectory(): void {
    if (!this.#kv) Deno.mkdirSync(this.where, { recursive: true, mode: 0o700 });
  }

  #bellPath(topic: Topic): string {
    return `${this.where}/${topic}.bell`;
  }

  #bell(topic: Topic): Deno.FsFile {
    const bell = this.#bells.get(topic) ??
      Deno.openSync(this.#bellPath(topic), { create: true, write: true, mode: 0o600 });
    this.#bells.set(topic, bell);
    return bell;
  }
}
