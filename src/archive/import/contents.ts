import { type Overlaps, overlaps as overlapsOnDisk, sameResource } from "../../leases/resource.ts";
import { DAY } from "../../platform/duration.ts";
import { byteLength, MAX_BODY } from "../../platform/limits.ts";
import { encodeValue } from "../../store/encoding.ts";
import { byPosition } from "../../threads/messages.ts";
import { GLOBAL } from "../../threads/thread.ts";
import { ImportError } from "../errors.ts";
import { type Item, type ItemOf, MAX_SEQ } from "../format.ts";
import type { StoredMessage } from "../history.ts";
import type { Spool } from "../spool.ts";

// A stored value holds 64 KiB, and a short text may grow sixfold as it is escaped.
const MAX_RECORD = 56 * 1024;

/** A message of a file. It gets its ordinal when it joins a thread. */
export type FileMessage = Omit<StoredMessage, "ordinal">;

/** A record that is neither a thread nor a message. */
export type StateItem = ItemOf<"cursor" | "agent" | "alias" | "hold" | "ask" | "answer" | "fact" | "mention">;

/** A thread of a file. */
export interface ThreadSection {
  thread: ItemOf<"thread">;
  count: number;
  /** Where its messages lie in the spool. */
  start: number;
  end?: number;
}

type LeaseTerms = Pick<ItemOf<"hold">, "resource" | "token" | "slot" | "slots">;

/** Whether two leases cannot be held at the same time. */
export function leasesConflict(a: LeaseTerms, b: LeaseTerms, overlaps: Overlaps = overlapsOnDisk): boolean {
  if (a.token === b.token || !overlaps(a.resource, b.resource)) return false;
  return !sameResource(a.resource, b.resource) || a.slots !== b.slots || a.slot === b.slot;
}

/** The records of a file, checked against each other as they are added. */
export class Contents {
  readonly sections: Map<string, ThreadSection> = new Map();
  readonly state: StateItem[] = [];
  /** The seqs that other records refer to. */
  readonly referenced: Set<number> = new Set();
  /** The highest seq that the file's bus gave out. */
  lastSeq: number = 0;
  readonly #spool: Spool;
  readonly #now: number;
  readonly #leases: LeaseTerms[] = [];
  // One bit for each seq, in pages.
  readonly #seenSeqs = new Map<number, Uint8Array>();
  #maxSeq = MAX_SEQ;
  #section: ThreadSection | undefined;
  #previous: FileMessage | undefined;

  constructor(spool: Spool, now: number) {
    this.#spool = spool;
    this.#now = now;
  }

  /** Takes the next record, or throws an {@link ImportError} on its line. */
  add(item: Item, line: () => number): void {
    const problem = this.#take(item);
    if (problem) throw new ImportError(line(), problem);
  }

  /** Ends the thread that is being added. */
  finish(): void {
    if (this.#section) this.#section.end = this.#spool.flush();
    this.#section = this.#previous = undefined;
  }

  /** The messages of a thread, oldest first. */
  *messages({ start, end }: ThreadSection): Generator<FileMessage, void> {
    for (const line of this.#spool.lines(start, end)) yield JSON.parse(line);
  }

  #take(item: Item): string | undefined {
    // What an agent was told is stored apart from its record.
    if (storedSize({ ...item, told: undefined }) > MAX_RECORD) return "the record is too large";
    switch (item.type) {
      case "muxbus-export":
        this.#maxSeq = this.lastSeq = item.lastSeq;
        return;
      case "end":
        return;
      case "thread":
        if (this.sections.has(item.id)) return `thread ${item.id} appears twice`;
        if (item.id === GLOBAL && item.closedAt !== undefined) return `thread ${GLOBAL} cannot be closed`;
        this.finish();
        this.sections.set(item.id, this.#section = { thread: item, count: 0, start: this.#spool.flush() });
        return;
      case "message":
        return this.#takeMessage(item);
      default:
        return this.#takeState(item);
    }
  }

  #takeMessage({ type: _, ...message }: ItemOf<"message">): string | undefined {
    const { seq, at, thread, answers, ends } = message;
    if (this.#section?.thread.id !== thread) return `the message does not follow the line of its thread, ${thread}`;
    if (seq > this.#maxSeq) return `seq ${seq} is above the header's lastSeq`;
    if (!this.#markSeen(seq)) return `seq ${seq} appears twice`;
    if (this.#previous && byPosition(this.#previous, message) > 0) return "the message is older than the one before it";
    // Times never fall within a thread, so every later post would get this time too.
    if (at > this.#now + DAY) return "the message is dated in the future: check this machine's clock";
    for (const other of [answers, ends]) if (other !== undefined) this.referenced.add(other);
    this.lastSeq = Math.max(this.lastSeq, seq);
    this.#previous = message;
    this.#section.count++;
    this.#spool.add(JSON.stringify(message));
  }

  #takeState(item: StateItem): string | undefined {
    for (const seq of seqsIn(item)) {
      if (seq > this.#maxSeq) return `seq ${seq} is above the header's lastSeq`;
      this.referenced.add(seq);
    }
    if (item.type === "cursor" && !this.sections.has(item.thread)) return `there is no thread ${item.thread} above it`;
    if (item.type === "agent") {
      const { id, state, message, agent, pane, cwd, session } = item;
      const size = byteLength([id, state, message, agent, pane, cwd, session].join(""));
      if (size > MAX_BODY) return `the agent's record is over the limit of ${MAX_BODY} bytes`;
    }
    if (item.type === "hold") {
      if (item.slot > item.slots) return "slot is above slots";
      // An earlier release granted each spelling of a name separately. Only the first of those leases is imported.
      const rivals = this.#leases.filter(({ resource }) =>
        resource === item.resource || !sameResource(resource, item.resource)
      );
      if (rivals.some((other) => leasesConflict(other, item))) return `${item.resource} is held twice`;
      this.#leases.push(item);
    }
    this.state.push(item);
  }

  /** Returns false if the seq was seen before. */
  #markSeen(seq: number): boolean {
    const page = this.#seenSeqs.get(seq >> 12) ?? new Uint8Array(512);
    const [index, bit] = [(seq >> 3) & 511, 1 << (seq & 7)];
    const first = (page[index]! & bit) === 0;
    page[index]! |= bit;
    this.#seenSeqs.set(seq >> 12, page);
    return first;
  }
}

function seqsIn(item: StateItem): number[] {
  switch (item.type) {
    case "cursor":
      return Object.values(item.read).flatMap((position) => position?.seq ?? []);
    case "agent":
      return item.told ? [...item.told.facts.map(({ seq }) => seq), ...item.told.events] : [];
    case "hold":
      return [item.token];
    case "ask":
      return [item.message.seq];
    case "answer":
      return [item.ask, item.message.seq];
    case "fact":
      return [item.message.seq, item.message.ends, item.ending?.seq].flatMap((seq) => seq ?? []);
    case "mention":
      return [item.seq];
    default:
      return [];
  }
}

/** About how many bytes a record takes in the store. It is exact only where that matters: near the limit. */
export function storedSize(record: unknown): number {
  const rough = JSON.stringify(record).length * 3;
  return rough < MAX_RECORD ? rough : encodeValue(record).length;
}
