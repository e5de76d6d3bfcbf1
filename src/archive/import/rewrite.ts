import { BusError } from "../../platform/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Table, Transaction } from "../../store/table.ts";
import { type Kind, KINDS } from "../../threads/message.ts";
import { byPosition, readMessages, saveMessage } from "../../threads/messages.ts";
import { shelfOf, type Thread } from "../../threads/thread.ts";
import { discardShelf, noteShelf } from "../../threads/cleanup/trash.ts";
import { type FileMessage, storedSize } from "./contents.ts";
import { type StoredMessage, threadChanged } from "../history.ts";

// The shelf that an import is filling. The next import discards it, so an interrupted import leaks nothing.
const SHELF_IN_PROGRESS: Table<[], { shelf: number }> = { name: "import-shelf" };

// A commit holds 1,000 writes and 800 KiB.
const BATCH = 900;
const BATCH_BYTES = 600_000;
const KEY_BYTES = 60;
const TAIL_BYTES = 200_000;

/** A message on its way to the new shelf. */
export interface Entry {
  message: FileMessage;
  /** It comes from the file. */
  imported?: boolean;
  /** It needs a seq of this bus. */
  renumber?: boolean;
}

interface Progress {
  ordinals: Thread["ordinals"];
  /** The last ordinal of each kind that was copied from the old shelf. */
  copied: Thread["ordinals"];
  newest: Partial<Record<Kind, Pick<StoredMessage, "at" | "seq">>>;
  /** The ordinal of the newest imported event. */
  importedEvent: number;
  /** The new seqs of this batch's messages, by their seq in the file. */
  seqs: Map<number, number>;
}

/** Writes a thread's messages onto a new shelf (a range of keys), which nobody reads until the thread switches to it. */
export class Rewrite {
  /** The new seqs of the messages that other records refer to, by their seq in the file. */
  readonly seqs: Map<number, number> = new Map();
  readonly #store: Store;
  readonly #old: Thread;
  readonly #shelf: number;
  readonly #referenced: Set<number>;
  #progress: Progress;
  #batch: Entry[] = [];
  #bytes = 0;

  private constructor(store: Store, old: Thread, shelf: number, referenced: Set<number>) {
    this.#store = store;
    this.#old = old;
    this.#shelf = shelf;
    this.#referenced = referenced;
    // Counting on from what was pruned, no message gets a lower ordinal than it had. Cursors rely on that.
    const ordinals = { ...old.pruned };
    this.#progress = { ordinals, copied: { ...old.ordinals }, newest: {}, importedEvent: 0, seqs: new Map() };
  }

  /** Takes a new shelf for `old`. */
  static async begin(store: Store, old: Thread, referenced: Set<number>): Promise<Rewrite> {
    const shelf = await store.transact(async (tx) => {
      const abandoned = await tx.get(SHELF_IN_PROGRESS, []);
      if (abandoned) discardShelf(tx, abandoned.shelf);
      const shelf = tx.next("generation");
      tx.set(SHELF_IN_PROGRESS, [], { shelf });
      return shelf;
    });
    return new Rewrite(store, old, shelf, referenced);
  }

  /** Adds the next message. */
  async add(entry: Entry): Promise<void> {
    this.#bytes += storedSize(entry.message) + KEY_BYTES;
    if (this.#batch.push(entry) === BATCH || this.#bytes > BATCH_BYTES) await this.#flush();
  }

  /**
   * Copies what was posted meanwhile, and switches in the commit that finds nothing more to copy. `current` reads the
   * thread, and `save` stores it as it is to be.
   */
  async finish(
    current: (tx: Transaction) => Promise<Thread>,
    save: (tx: Transaction, from: Thread, to: Thread, importedEvent: number) => Promise<void>,
  ): Promise<void> {
    await this.#flush();
    for (let done = false; !done;) {
      [this.#progress, done] = await this.#store.transact(async (tx) => {
        const thread = await current(tx);
        if (!sameHistory(thread, this.#old)) throw threadChanged(thread.id);
        const progress = await this.#write(tx, await this.#tail(tx, thread));
        if (KINDS.some((kind) => progress.copied[kind] !== thread.ordinals[kind])) return [progress, false];
        const lastAt = Math.max(thread.lastAt, ...Object.values(progress.newest).map(({ at }) => at));
        const next = { ...thread, shelf: this.#shelf, ordinals: progress.ordinals, lastAt };
        await save(tx, thread, next, progress.importedEvent);
        discardShelf(tx, shelfOf(thread));
        noteShelf(tx, thread.generation, this.#shelf);
        tx.delete(SHELF_IN_PROGRESS, []);
        return [progress, true];
      });
    }
  }

  async #flush(): Promise<void> {
    if (this.#batch.length === 0) return;
    this.#progress = await this.#store.transact((tx) => this.#write(tx, this.#batch));
    for (const [from, to] of this.#progress.seqs) this.seqs.set(from, to);
    [this.#batch, this.#bytes] = [[], 0];
  }

  /** Some of the messages that were posted since the rewrite began and are not yet copied. */
  async #tail(tx: Transaction, thread: Thread): Promise<Entry[]> {
    const tail: Entry[] = [];
    let bytes = 0;
    for (const kind of KINDS) {
      const copied = this.#progress.copied[kind] ?? 0;
      const limit = (thread.ordinals[kind] ?? 0) - copied;
      for (const message of (await readMessages(tx, thread, kind, { from: [0, 0], limit, reverse: true })).reverse()) {
        if (bytes > TAIL_BYTES) return tail;
        bytes += storedSize(message) + KEY_BYTES;
        tail.push({ message });
      }
    }
    return tail;
  }

  // A transaction may run twice, so this works on a copy of the progress.
  async #write(tx: Transaction, entries: Entry[]): Promise<Progress> {
    if ((await tx.get(SHELF_IN_PROGRESS, []))?.shelf !== this.#shelf) {
      throw new BusError("import_overtaken", "another import has started", { hint: "run this again when it is done" });
    }
    const progress = structuredClone({ ...this.#progress, seqs: new Map<number, number>() });
    const { ordinals, copied, newest, seqs } = progress;
    for (const { message: given, imported, renumber } of entries) {
      const { kind } = given;
      const seq = renumber ? tx.next("seq") : given.seq;
      const message: StoredMessage = { ...given, seq, ordinal: ordinals[kind] = (ordinals[kind] ?? 0) + 1 };
      if (imported && this.#referenced.has(given.seq)) seqs.set(given.seq, seq);
      if (imported && kind === "event") progress.importedEvent = message.ordinal;
      if (!imported) copied[kind] = Math.max(copied[kind] ?? 0, (given as StoredMessage).ordinal);
      // Somebody has posted a message that belongs before an imported one.
      if (newest[kind] && byPosition(newest[kind], message) >= 0) throw threadChanged(message.thread);
      newest[kind] = { at: message.at, seq };
      saveMessage(tx, this.#shelf, message);
    }
    return progress;
  }

  /** The new seq of a message of the file. It writes the pending batch first, if the message is in it. */
  async seqOf(seq: number): Promise<number | undefined> {
    if (this.#batch.some(({ message, imported }) => imported && message.seq === seq)) await this.#flush();
    return this.seqs.get(seq);
  }
}

function sameHistory(a: Thread, b: Thread): boolean {
  return a.generation === b.generation && a.shelf === b.shelf &&
    KINDS.every((kind) => a.pruned?.[kind] === b.pruned?.[kind]);
}
