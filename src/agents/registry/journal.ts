import { fingerprint } from "../../platform/fingerprint.ts";
import { type Reader, type Table, type Topic, type Transaction, values } from "../../store/table.ts";
import type { Agent } from "./agent.ts";

/** How many changes the journal keeps. */
export const JOURNAL_LENGTH: number = 2000;

/** One change of the registry. */
export type Change =
  /** With `isCrash`, the agent was found dead, and made no report. */
  | { type: "changed"; position: number; agent: Agent; isCrash?: true }
  | { type: "removed"; position: number; id: string };

const DOORBELLS = 31;
const COUNTER = "journal";
const JOURNAL: Table<[position: number], Change> = { name: "journal", topic: "agents" };

/** The doorbell that an agent shares with few others, so that a process waiting for it alone sleeps through the rest. */
export function agentTopic(id: string): Topic {
  return `agents-${fingerprint(id) % DOORBELLS}`;
}

/** The position of the newest change. */
export function journalEnd(reader: Reader): number {
  return reader.counter(COUNTER);
}

/** Adds a change, which must stand right after {@link journalEnd}, and drops the oldest. */
export function appendChange(tx: Transaction, change: Change): void {
  const position = tx.next(COUNTER);
  tx.set(JOURNAL, [position], change);
  tx.ring(agentTopic(change.type === "removed" ? change.id : change.agent.id));
  if (position > JOURNAL_LENGTH) tx.delete(JOURNAL, [position - JOURNAL_LENGTH]);
}

/** Up to `limit` of the changes after `cursor` that are still kept. */
export async function changesAfter(reader: Reader, cursor: number, limit: number): Promise<Change[]> {
  return journalEnd(reader) > cursor ? await values(reader, JOURNAL, { start: [cursor + 1], limit }) : [];
}
