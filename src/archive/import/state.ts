import { findPaneName, savePaneName } from "../../agents/identity/pane_names.ts";
import { saveBeliefs } from "../../agents/registry/beliefs.ts";
import { journalEnd } from "../../agents/registry/journal.ts";
import { isExpired } from "../../agents/registry/policy.ts";
import { findAgent, restoreAgent } from "../../agents/registry/records.ts";
import { endingOf } from "../../leases/ending.ts";
import { indexLinks, nextHoldId } from "../../leases/hold_index.ts";
import { displaceOverdue, saveHold } from "../../leases/lease_store.ts";
import { sweepLeasesNear } from "../../leases/nearby.ts";
import { fileHolding } from "../../leases/notices/holdings.ts";
import { hasExpired, MENTION_BODIES, rereadMention, saveMention } from "../../mentions/outbox.ts";
import type { Env } from "../../platform/env.ts";
import type { Transaction } from "../../store/table.ts";
import { ANSWERS, findAnswer, findAsk, saveAsk } from "../../threads/asks/asks.ts";
import { findThread } from "../../threads/catalog.ts";
import { type Cursor, readCursor, saveCursor } from "../../threads/reading/cursors.ts";
import { KINDS } from "../../threads/message.ts";
import { readMessages } from "../../threads/messages.ts";
import { messageCount } from "../../threads/thread.ts";
import { leasesConflict, type StateItem } from "./contents.ts";
import type { ItemOf } from "../format.ts";
import { importFact } from "./facts.ts";
import { type ImportContext, seqHere } from "./thread.ts";

/** What became of a record. A record is skipped if it has expired, or if the bus has since moved on from it. */
export type Outcome = "added" | "present" | "skipped";

/** An import whose messages have all been added. */
export interface StateImportContext extends ImportContext {
  env: Env;
  /** The last seq that the bus gave out before it first saw this file. */
  floor: number;
}

/** Adds a record, unless that would replace or revive anything. */
export function importState(tx: Transaction, context: StateImportContext, item: StateItem): Promise<Outcome> {
  switch (item.type) {
    case "cursor":
      return importCursor(tx, context, item);
    case "agent":
      return importAgent(tx, context, item);
    case "alias":
      return importPaneName(tx, item);
    case "hold":
      return importLease(tx, context, item);
    case "ask":
      return importAsk(tx, context, item);
    case "answer":
      return importAnswer(tx, context, item);
    case "fact":
      return importFact(tx, context, item);
    case "mention":
      return importMention(tx, context, item);
  }
}

async function importCursor(tx: Transaction, context: StateImportContext, item: ItemOf<"cursor">): Promise<Outcome> {
  const thread = await findThread(tx, item.thread);
  if (!thread) return "skipped";
  if (Object.keys(await readCursor(tx, item.reader, thread)).length > 0) return "present";
  // The cursor would also mark as read the messages that were here before.
  if (!context.restores && messageCount(thread) !== context.contents.sections.get(thread.id)?.count) return "skipped";
  const cursor: Cursor = {};
  for (const kind of KINDS) {
    const position = item.read[kind];
    const seq = position && seqHere(context, position.seq);
    if (!position || seq === undefined) continue;
    const [next] = await readMessages(tx, thread, kind, { from: [position.at, seq + 1], limit: 1 });
    cursor[kind] = { at: position.at, seq, ordinal: next ? next.ordinal - 1 : thread.ordinals[kind] ?? 0 };
  }
  await saveCursor(tx, item.reader, { thread, cursor });
  return "added";
}

async function importAgent(
  tx: Transaction,
  context: StateImportContext,
  { type: _, told, ...agent }: ItemOf<"agent">,
): Promise<Outcome> {
  if (await findAgent(tx, agent.id, context.policy)) return "present";
  if (isExpired({ ...agent, registered: 0, reached: [] }, context.policy, tx.now)) return "skipped";
  await restoreAgent(tx, agent, context.policy);
  if (told) {
    const here = (seq: number): number[] => [seqHere(context, seq) ?? []].flat();
    const facts = told.facts.flatMap((fact) => here(fact.seq).map((seq) => ({ ...fact, seq })));
    saveBeliefs(tx, agent.id, { facts, events: told.events.flatMap(here) });
  }
  return "added";
}

async function importPaneName(tx: Transaction, { type: _, ...paneName }: ItemOf<"alias">): Promise<Outcome> {
  // A name on this bus stays, even if it is from another instance of the pane's server.
  if (await findPaneName(tx, { ...paneName.place, instance: "" })) return "present";
  savePaneName(tx, paneName);
  return "added";
}

async function importLease(tx: Transaction, context: StateImportContext, item: ItemOf<"hold">): Promise<Outcome> {
  const { type: _, whileAlive, ...terms } = item;
  const token = seqHere(context, item.token);
  if (token === undefined) return "skipped";
  const record = whileAlive?.agent === undefined ? undefined : { id: whileAlive.agent, position: journalEnd(tx) };
  const hold = { ...terms, id: 0, token, tie: whileAlive && { processes: whileAlive.processes, record } };
  const leases = await sweepLeasesNear(tx, [hold.resource], context.env);
  const { holds, queue, overdue, overlaps } = leases;
  if (
    [...holds, ...overdue].some(({ token, resource, run }) =>
      token === hold.token && resource === hold.resource && run?.id === hold.run?.id
    )
  ) {
    return "present";
  }
  const contested = holds.some((other) => leasesConflict(other, hold, overlaps)) ||
    queue.some(({ resources }) => resources.some((wanted) => overlaps(wanted, hold.resource)));
  // A token from before the import, with no lease here, belongs to a lease that has ended on this bus.
  if (token <= context.floor || contested || await endingOf(tx, hold, context.env)) return "skipped";
  displaceOverdue(tx, leases, [hold]);
  const added = { ...hold, id: nextHoldId(tx) };
  saveHold(tx, added);
  indexLinks(tx, added, leases.paths.filesOf(added.resource));
  await fileHolding(tx, added);
  return "added";
}

async function importAsk(
  tx: Transaction,
  context: StateImportContext,
  { message, notified }: ItemOf<"ask">,
): Promise<Outcome> {
  const seq = seqHere(context, message.seq);
  if (seq !== undefined && await findAsk(tx, seq)) return "present";
  if (seq === undefined || seq <= context.floor || await findAnswer(tx, seq)) return "skipped";
  saveAsk(tx, { message: { ...message, seq, ordinal: 0 }, notified });
  return "added";
}

async function importAnswer(tx: Transaction, context: StateImportContext, item: ItemOf<"answer">): Promise<Outcome> {
  const [ask, seq] = [seqHere(context, item.ask), seqHere(context, item.message.seq)];
  if (ask === undefined || seq === undefined || await findAsk(tx, ask)) return "skipped";
  if (await findAnswer(tx, ask)) return "present";
  const link = item.message.ends === undefined ? { answers: ask } : { ends: ask };
  tx.set(ANSWERS, [ask], { message: { ...item.message, seq, ...link, ordinal: 0 }, mentions: [] });
  return "added";
}

async function importMention(tx: Transaction, context: StateImportContext, item: ItemOf<"mention">): Promise<Outcome> {
  const { type: _, thread, author, body, event, ...mention } = item;
  const seq = seqHere(context, item.seq);
  if (seq !== undefined && await rereadMention(tx, { ...mention, seq })) return "present";
  // On a bus that is in use, a file's mentions are history, and are not delivered.
  if (!context.restores || seq !== item.seq || hasExpired(mention, tx.now)) return "skipped";
  const readers = ((await tx.get(MENTION_BODIES, [seq]))?.readers ?? 0) + 1;
  tx.set(MENTION_BODIES, [seq], { seq, thread, author, body, event, readers });
  saveMention(tx, mention);
  return "added";
}
