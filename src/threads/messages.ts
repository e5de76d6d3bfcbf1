import { MAX_BODY, withinLimit } from "../platform/limits.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import { saveOpenThread } from "./catalog.ts";
import type { Draft, Kind, Message } from "./message.ts";
import { shelfOf, type Thread } from "./thread.ts";

const MESSAGES: Table<[shelf: number, kind: Kind, at: number, seq: number], Message> = { name: "message" };

const EVENTS = "event";

/** A position among a thread's messages of one kind. Neither part ever decreases. */
export type Position = [at: number, seq: number];

/** Which messages of one kind to read. */
export interface MessageRange {
  /** The first position, inclusive. */
  from: Position;
  /** The position to stop before. */
  before?: Position;
  limit: number;
  /** Take the newest, and return them newest first. */
  reverse?: boolean;
}

/** Orders messages as a thread shows them. */
export function byPosition(a: Pick<Message, "at" | "seq">, b: Pick<Message, "at" | "seq">): number {
  return a.at - b.at || a.seq - b.seq;
}

/** Adds a message to a thread as it was read in this transaction. */
export function appendMessage(tx: Transaction, thread: Thread, draft: Draft): Message {
  withinLimit("the message", draft.body, MAX_BODY);
  const ordinal = (thread.ordinals[draft.kind] ?? 0) + 1;
  const at = Math.max(tx.now, thread.lastAt);
  const message: Message = { ...draft, seq: tx.next("seq"), thread: thread.id, at, ordinal };
  if (draft.kind === "event") tx.next(EVENTS);
  saveMessage(tx, shelfOf(thread), message);
  saveOpenThread(tx, { ...thread, ordinals: { ...thread.ordinals, [draft.kind]: ordinal }, lastAt: at });
  return message;
}

/** Stores a message as it is. The caller keeps its thread's ordinals true. */
export function saveMessage(tx: Transaction, shelf: number, message: Message): void {
  tx.set(MESSAGES, [shelf, message.kind, message.at, message.seq], message);
}

/** Deletes one message. The caller keeps its thread's ordinals true. */
export function deleteMessage(tx: Transaction, shelf: number, { kind, at, seq }: Message): void {
  tx.delete(MESSAGES, [shelf, kind, at, seq]);
}

/** How many events the bus has ever had. It comes with every access, so asking costs no read. */
export function eventCount(reader: Reader): number {
  return reader.counter(EVENTS);
}

/** A range of a thread's messages of one kind. Those written since `thread` was read are left out. */
export async function readMessages(
  reader: Reader,
  thread: Thread,
  kind: Kind,
  range: MessageRange,
): Promise<Message[]> {
  const last = thread.ordinals[kind] ?? 0;
  if (last === 0 || range.from[0] > thread.lastAt) return [];
  const messages = await values(reader, MESSAGES, {
    start: [shelfOf(thread), kind, ...range.from],
    end: [shelfOf(thread), kind, ...range.before ?? [thread.lastAt + 1]],
    limit: range.limit,
    reverse: range.reverse,
  });
  return messages.filter((message) => message.ordinal <= last);
}

/** Deletes up to `limit` messages of a shelf that no thread uses any more. Returns how many. */
export async function deleteMessages(tx: Transaction, shelf: number, limit: number): Promise<number> {
  const entries = await tx.list(MESSAGES, { prefix: [shelf], limit });
  for (const { key } of entries) tx.delete(MESSAGES, key);
  return entries.length;
}
