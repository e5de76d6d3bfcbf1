import { BusError, hasCode } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import { type Kind, KINDS, type Message } from "../threads/message.ts";
import { byPosition, type Position, readMessages } from "../threads/messages.ts";
import type { Thread } from "../threads/thread.ts";

const PAGE = 500;
const ATTEMPTS = 3;

/** A message, which remembers its number in bermuda if it came from there. */
export type StoredMessage = Message & { bermudaSeq?: number };

/** The error for a thread whose old messages another process changed while they were being read. */
export function threadChanged(id: string): BusError {
  return new BusError("thread_changed", `thread ${id} was pruned, removed or imported into meanwhile`, {
    hint: "run this again",
  });
}

/** Runs `work`, and again a few times if it fails with {@link threadChanged}. */
export async function retryIfThreadChanged<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 1;; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === ATTEMPTS || !hasCode(error, "thread_changed")) throw error;
    }
  }
}

/** Every message that a thread had when it was read, oldest first. Throws {@link threadChanged} if one is gone. */
export async function* history(store: Store, thread: Thread): AsyncGenerator<StoredMessage, void> {
  const readers = KINDS.map((kind) => new KindReader(store, thread, kind));
  while (true) {
    let first: KindReader | undefined;
    for (const reader of readers) {
      if (!reader.head && reader.hasMore) await reader.load();
      if (reader.head && (!first?.head || byPosition(reader.head, first.head) < 0)) first = reader;
    }
    const message = first?.take();
    if (!message) return;
    yield message;
  }
}

/** Reads a thread's messages of one kind, a page at a time. */
class KindReader {
  readonly #read: (from: Position) => Promise<Message[]>;
  readonly #id: string;
  readonly #last: number;
  #ordinal: number;
  #from: Position = [0, 0];
  #page: Message[] = [];

  constructor(store: Store, thread: Thread, kind: Kind) {
    this.#read = (from) => store.read((reader) => readMessages(reader, thread, kind, { from, limit: PAGE }));
    this.#id = thread.id;
    this.#last = thread.ordinals[kind] ?? 0;
    this.#ordinal = thread.pruned?.[kind] ?? 0;
  }

  get head(): Message | undefined {
    return this.#page.at(-1);
  }

  get hasMore(): boolean {
    return this.#ordinal < this.#last;
  }

  take(): Message | undefined {
    return this.#page.pop();
  }

  async load(): Promise<void> {
    const page = await this.#read(this.#from);
    const end = page.at(-1);
    if (!end || page.some(({ ordinal }) => ordinal !== ++this.#ordinal)) throw threadChanged(this.#id);
    this.#from = [end.at, end.seq + 1];
    this.#page = page.reverse();
  }
}
