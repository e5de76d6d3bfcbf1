import { MINUTE, SECOND } from "../platform/duration.ts";
import type { Table, Transaction } from "../store/table.ts";

/** How often two agents may answer each other in a row before they are slowed. */
export const FREE_ANSWERS: number = 8;

const FIRST_DELAY = 15 * SECOND;
const MAX_DELAY = 10 * MINUTE;
// An exchange has ended when a mention goes unanswered for this long.
const LULL = 3 * MINUTE;

/** The mentions between two agents since their last lull. */
export interface ReplyCount {
  /** How often the sender has changed. */
  answers: number;
  lastSender: string;
  /** When the last mention was due. */
  dueAt: number;
}

const REPLY_COUNTS: Table<[first: string, second: string], ReplyCount> = { name: "exchange" };

/** The count after one more mention. Each answer past the free ones waits twice as long as the last. */
export function nextReplyCount(old: ReplyCount | undefined, sender: string, now: number): ReplyCount {
  const going = old && now - old.dueAt < LULL ? old : undefined;
  const answers = going ? going.answers + Number(going.lastSender !== sender) : 0;
  const delay = answers < FREE_ANSWERS ? 0 : Math.min(FIRST_DELAY * 2 ** (answers - FREE_ANSWERS), MAX_DELAY);
  return { answers, lastSender: sender, dueAt: now + delay };
}

/** Counts a mention between two agents' addresses. Returns when it may be delivered. */
export async function pace(tx: Transaction, sender: string, recipient: string): Promise<number> {
  const key: [string, string] = sender < recipient ? [sender, recipient] : [recipient, sender];
  const count = nextReplyCount(await tx.get(REPLY_COUNTS, key), sender, tx.now);
  tx.set(REPLY_COUNTS, key, count);
  return count.dueAt;
}

/** Deletes some of the counts whose exchange has ended. */
export async function sweepReplyCounts(tx: Transaction): Promise<void> {
  const ended = (await tx.list(REPLY_COUNTS)).filter(({ value }) => tx.now - value.dueAt >= LULL);
  for (const { key } of ended.slice(0, 500)) tx.delete(REPLY_COUNTS, key);
}
