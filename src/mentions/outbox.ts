import type { Told } from "../agents/registry/beliefs.ts";
import type { Registry } from "../agents/registry/registry.ts";
import { DAY } from "../platform/duration.ts";
import { quotedName, quoteFurtherLines } from "../platform/quoting.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import type { Recipient } from "./recipient.ts";

/** How long a mention waits for its recipient. After that it is only a message in its thread. */
export const MENTION_LIFETIME: number = DAY;

/** What mentions need of a bus. */
export type MentionBus = Pick<Registry, "store" | "env" | "policy">;

/** What a message's mentions say. It is stored once, however many get it. */
export interface MentionBody {
  /** The number of the message. */
  seq: number;
  thread: string;
  author: string;
  body: string;
  /** Set if the message is an event, whose readers must hear when it ends. */
  event?: Omit<Told, "seq">;
}

/** One message on its way to one recipient. It is deleted once it is known to have arrived. */
export interface Mention {
  seq: number;
  recipient: Recipient;
  postedAt: number;
  /** Later than `postedAt` if it is being slowed. */
  dueAt: number;
  /** Why it waits. Absent while its poster makes the first attempt. */
  reason?: string;
  /** Typing began then. It is never delivered again, whatever came of that. */
  takenAt?: number;
  /** When the fact that it states expires. */
  expiresAt?: number;
}

const MENTIONS: Table<[address: string, seq: number], Mention> = { name: "mention", topic: "mentions" };

/** The bodies, each with the number of its mentions. */
export const MENTION_BODIES: Table<[seq: number], MentionBody & { readers: number }> = { name: "letter" };

/** A mention as its recipient reads it, with what it needs to reply. No part of it can pass for another mention. */
export function mentionText({ thread, author, body }: MentionBody): string {
  return `[thread ${thread}] ${quotedName(author)}: ${quoteFurtherLines(body)}`;
}

/** Files a body with its mentions, in the transaction of its message. */
export function enqueue(tx: Transaction, mentionBody: MentionBody, mentions: Mention[]): void {
  if (mentions.length > 0) tx.set(MENTION_BODIES, [mentionBody.seq], { ...mentionBody, readers: mentions.length });
  for (const mention of mentions) saveMention(tx, mention);
}

/** Whether a mention may be delivered at `now`. */
export function isDue(mention: Mention, now: number): boolean {
  const slowed = mention.dueAt > mention.postedAt && mention.dueAt > now;
  return mention.takenAt === undefined && !slowed && !hasExpired(mention, now);
}

/** Whether a mention has waited too long, or states a fact that has expired. */
export function hasExpired(mention: Mention, now: number): boolean {
  return now - mention.postedAt > MENTION_LIFETIME || now >= (mention.expiresAt ?? Infinity);
}

/** The mentions for one address, or for all, oldest first within each. */
export function listMentions(reader: Reader, address?: string): Promise<Mention[]> {
  return values(reader, MENTIONS, { prefix: address === undefined ? [] : [address] });
}

/** The mentions that must reach a recipient before this one. A slowed one holds nothing up. */
export async function dueBefore(reader: Reader, { recipient, seq }: Mention): Promise<Mention[]> {
  return (await listMentions(reader, recipient.address)).filter((other) => other.seq < seq && isDue(other, reader.now));
}

/** A mention as it is stored now. */
export function rereadMention(reader: Reader, { recipient, seq }: Mention): Promise<Mention | undefined> {
  return reader.get(MENTIONS, [recipient.address, seq]);
}

/** The body of a mention. */
export function readMentionBody(reader: Reader, { seq }: Mention): Promise<MentionBody | undefined> {
  return reader.get(MENTION_BODIES, [seq]);
}

/** Stores a mention. */
export function saveMention(tx: Transaction, mention: Mention): void {
  tx.set(MENTIONS, [mention.recipient.address, mention.seq], mention);
}

/** Deletes a mention, and its body after the last. */
export async function dropMention(tx: Transaction, mention: Mention): Promise<void> {
  if (!await rereadMention(tx, mention)) return;
  tx.delete(MENTIONS, [mention.recipient.address, mention.seq]);
  const mentionBody = await tx.get(MENTION_BODIES, [mention.seq]);
  if (mentionBody && mentionBody.readers > 1) {
    tx.set(MENTION_BODIES, [mention.seq], { ...mentionBody, readers: mentionBody.readers - 1 });
  } else tx.delete(MENTION_BODIES, [mention.seq]);
}

/** Deletes the mentions of a message that nobody has begun to type. */
export async function dropMentionsOf(tx: Transaction, seq: number): Promise<void> {
  if (!await tx.get(MENTION_BODIES, [seq])) return;
  for (const mention of await listMentions(tx)) {
    if (mention.seq === seq && mention.takenAt === undefined) await dropMention(tx, mention);
  }
}
