import { findPaneName, savePaneName } from "../agents/identity/pane_names.ts";
import { journalEnd } from "../agents/registry/journal.ts";
import { isExpired } from "../agents/registry/policy.ts";
import { findAgent, restoreAgent } from "../agents/registry/records.ts";
import { endingOf } from "../leases/ending.ts";
import { waitingFor } from "../leases/lease.ts";
import { readLeases, saveHold } from "../leases/lease_store.ts";
import { hasExpired, MENTION_BODIES, rereadMention, saveMention } from "../mentions/outbox.ts";
import type { Env } from "../platform/env.ts";
import type { Transaction } from "../store/table.ts";
import { ANSWERS, findAnswer, findAsk, saveAsk } from "../threads/asks.ts";
import { findThread } from "../threads/catalog.ts";
import { type Cursor, readCursor, saveCursor } from "../threads/cursors.ts";
import { KINDS } from "../threads/message.ts";
import { readMessages } from "../threads/messages.ts";
import { messageCount } from "../threads/thread.ts";
import { clash, type StateItem } from "./contents.ts";
import type { ItemOf } from "./format.ts";
import type { Job } from "./import_thread.ts";

/** What became of a record. One is skipped if it has expired, or if the bus has since moved on from it. */
export type Fate = "added" | "present" | "skipped";

/** An import whose messages are all in. */
export interface StateJob extends Job {
  env: Env;
  /** The last seq that the bus gave out before it first saw this file. */
  floor: number;
}

/** Adds a record, unless that would replace or revive anything. */
export function importState(tx: Transaction, job: StateJob, item: StateItem): Promise<Fate> {
  switch (item.type) {
    case "cursor":
      return importCursor(tx, job, item);
    case "agent":
      return importAgent(tx, job, item);
    case "alias":
      return importAlias(tx, item);
    case "hold":
      return importHold(tx, job, item);
    case "ask":
      return importAsk(tx, job, item);
    case "answer":
      return importAnswer(tx, job, item);
    case "mention":
      return importMention(tx, job, item);
  }
}

function seqHere({ seqs, restores }: StateJob, seq: number): number | undefined {
  return seqs.get(seq) ?? (restores ? seq : undefined);
}

async function importCursor(tx: Transaction, job: StateJob, item: ItemOf<"cursor">): Promise<Fate> {
  const thread = await findThread(tx, item.thread);
  if (!thread) return "skipped";
  if (Object.keys(await readCursor(tx, item.reader, thread)).length > 0) return "present";
  // It would also mark as read the messages that were here before.
  if (!job.restores && messageCount(thread) !== job.contents.sections.get(thread.id)?.count) return "skipped";
  const cursor: Cursor = {};
  for (const kind of KINDS) {
    const place = item.read[kind];
    const seq = place && seqHere(job, place.seq);
    if (!place || seq === undefined) continue;
    const [next] = await readMessages(tx, thread, kind, { from: [place.at, seq + 1], limit: 1 });
    cursor[kind] = { at: place.at, seq, ordinal: next ? next.ordinal - 1 : thread.ordinals[kind] ?? 0 };
  }
  await saveCursor(tx, item.reader, { thread, cursor });
  return "added";
}

async function importAgent(tx: Transaction, job: StateJob, { type: _, ...agent }: ItemOf<"agent">): Promise<Fate> {
  if (await findAgent(tx, agent.id, job.policy)) return "present";
  if (isExpired({ ...agent, registered: 0, reached: [] }, job.policy, tx.now)) return "skipped";
  await restoreAgent(tx, agent, job.policy);
  return "added";
}

async function importAlias(tx: Transaction, { type: _, ...alias }: ItemOf<"alias">): Promise<Fate> {
  // Whichever run of the server it is from, the name that is here stays.
  if (await findPaneName(tx, { ...alias.place, instance: "" })) return "present";
  savePaneName(tx, alias);
  return "added";
}

async function importHold(tx: Transaction, job: StateJob, item: ItemOf<"hold">): Promise<Fate> {
  const { type: _, whileAlive, ...terms } = item;
  const token = seqHere(job, item.token);
  if (token === undefined) return "skipped";
  const record = whileAlive?.agent === undefined ? undefined : { id: whileAlive.agent, position: journalEnd(tx) };
  const hold = { ...terms, id: 0, token, tie: whileAlive && { processes: whileAlive.processes, record } };
  const { holds, places } = await readLeases(tx, job.env);
  if (
    holds.some(({ token, resource, run }) =>
      token === hold.token && resource === hold.resource && run?.id === hold.run?.id
    )
  ) {
    return "present";
  }
  const contested = holds.some((other) => clash(other, hold)) || waitingFor(hold.resource, places).length > 0;
  // If its claim was here already and it is not, it has ended here.
  if (token <= job.floor || contested || await endingOf(tx, hold, job.env)) return "skipped";
  saveHold(tx, { ...hold, id: tx.next("hold") });
  return "added";
}

async function importAsk(tx: Transaction, job: StateJob, { message, notified }: ItemOf<"ask">): Promise<Fate> {
  const seq = seqHere(job, message.seq);
  if (seq !== undefined && await findAsk(tx, seq)) return "present";
  if (seq === undefined || seq <= job.floor || await findAnswer(tx, seq)) return "skipped";
  saveAsk(tx, { message: { ...message, seq, ordinal: 0 }, notified });
  return "added";
}

async function importAnswer(tx: Transaction, job: StateJob, item: ItemOf<"answer">): Promise<Fate> {
  const [ask, seq] = [seqHere(job, item.ask), seqHere(job, item.message.seq)];
  if (ask === undefined || seq === undefined || await findAsk(tx, ask)) return "skipped";
  if (await findAnswer(tx, ask)) return "present";
  tx.set(ANSWERS, [ask], { message: { ...item.message, seq, answers: ask, ordinal: 0 }, mentions: [] });
  return "added";
}

async function importMention(tx: Transaction, job: StateJob, item: ItemOf<"mention">): Promise<Fate> {
  const { type: _, thread, author, body, ...mention } = item;
  const seq = seqHere(job, item.seq);
  if (seq !== undefined && await rereadMention(tx, { ...mention, seq })) return "present";
  // On a bus that is in use, what a file holds is history, and nobody is told of it.
  if (!job.restores || seq !== item.seq || hasExpired(mention, tx.now)) return "skipped";
  const readers = ((await tx.get(MENTION_BODIES, [seq]))?.readers ?? 0) + 1;
  tx.set(MENTION_BODIES, [seq], { seq, thread, author, body, readers });
  saveMention(tx, mention);
  return "added";
}
