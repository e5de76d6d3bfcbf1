import { FileLock } from "../../platform/file_lock.ts";
import { stoppedLockHolder } from "../../platform/lock_holders.ts";
import { sleep } from "../../platform/timers.ts";
import type { Head } from "../access.ts";
import type { Backend, EndTurn } from "../backend.ts";
import { decodeValue } from "../encoding.ts";
import { LocalBackend } from "../local_backend.ts";
import type { Topic } from "../table.ts";
import { waitInLine } from "./line.ts";
import { SharedDatabase } from "./shared_database.ts";

const REWATCH_MS = 250;

/** A store on a KV Connect server. Its watch on the head key stands in for the doorbells. */
export class SharedBackend implements Backend {
  readonly where: string;
  readonly isShared: boolean = true;
  readonly localBackend: Backend;
  readonly #token: string;
  readonly #directory: string;
  readonly #listeners = new Set<{ topic: Topic; onRing: () => void }>();
  #database: SharedDatabase | undefined;
  #lock: FileLock | undefined;
  #watching: AbortController | undefined;

  constructor(url: string, token: string, directory: string) {
    this.where = url;
    this.localBackend = new LocalBackend(`${directory}/local`);
    this.#token = token;
    this.#directory = directory;
  }

  async open(): Promise<SharedDatabase> {
    if (!this.#database) this.#lock = openLock(this.#directory);
    const database = this.#database ??= new SharedDatabase(this.where, this.#token);
    await database.open();
    return database;
  }

  async takeTurn(ms: number, hasLost: boolean, signal?: AbortSignal): Promise<EndTurn | undefined> {
    const database = await this.open();
    // The writers of one machine take turns among themselves, so that only machines race.
    const unlock = this.#lock ? await this.#lock.acquire(ms, signal) : (): void => {};
    if (!unlock) return undefined;
    let leaveLine: (() => Promise<void>) | undefined;
    try {
      leaveLine = await waitInLine(database, hasLost, ms);
    } finally {
      if (!leaveLine) unlock();
    }
    return leaveLine && (() => leaveLine().finally(unlock));
  }

  stoppedHolder(): number | undefined {
    return stoppedLockHolder(`${this.#directory}/store.lock`);
  }

  ring(): void {
    // The commit itself has changed the head.
  }

  watch(topic: Topic, onRing: () => void): () => void {
    const listener = { topic, onRing };
    this.#listeners.add(listener);
    if (!this.#watching) void this.#follow((this.#watching = new AbortController()).signal);
    return () => void this.#listeners.delete(listener);
  }

  close(): void {
    this.#watching?.abort();
    this.#lock?.close();
    this.#watching = this.#lock = this.#database = undefined;
  }

  async #follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // A new watch wakes everybody, since it cannot know what they have missed.
      let last: Head["rings"];
      const onHead = (value: Uint8Array | undefined): void => {
        const rings = (value && (decodeValue(value) as Head).rings) ?? {};
        for (const { topic, onRing } of this.#listeners) if (!last || last[topic] !== rings[topic]) onRing();
        last = rings;
      };
      // What keeps the watch from working also shows in its listeners' own reads.
      await this.open().then((database) => database.watchHead(onHead, signal)).catch(() => {});
      await sleep(REWATCH_MS, signal);
    }
  }
}

function openLock(directory: string): FileLock | undefined {
  try {
    Deno.mkdirSync(directory, { recursive: true, mode: 0o700 });
    return new FileLock(`${directory}/store.lock`);
  } catch {
    // A sandbox may forbid it. The lock only saves retries.
    return undefined;
  }
}
