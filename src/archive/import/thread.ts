import type { Policy } from "../../agents/registry/policy.ts";
import { listAgents, saveMemory } from "../../agents/registry/records.ts";
import { MAX_EVENTS } from "../../agents/registry/session_memory.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/table.ts";
import { findThread, replaceThread } from "../../threads/catalog.ts";
import { readCursor } from "../../threads/reading/cursors.ts";
import { type Position, readMessages } from "../../threads/messages.ts";
import { GLOBAL, messageCount, type Thread } from "../../threads/thread.ts";
import { linkedThread, saveLink } from "../../threads/workspace_links.ts";
import type { Contents, ThreadSection } from "./contents.ts";
import type { ItemOf } from "../format.ts";
import { history, retryIfThreadChanged, threadChanged } from "../history.ts";
import { merge, type Step } from "./merge.ts";
import { Rewrite } from "./rewrite.ts";

/** What the steps of one import share. */
export interface ImportContext {
  store: Store;
  contents: Contents;
  policy: Policy;
  /** The bus had given out no seq before this file, so the file's seqs are kept. */
  restores: boolean;
  /** For each message that other records refer to: its seq in the file, and its seq on this bus. */
  seqs: Map<number, number>;
}

/** The seq that a message of the file has on this bus, if it is here. */
export function seqHere({ seqs, restores }: ImportContext, seq: number): number | undefined {
  return seqs.get(seq) ?? (restores ? seq : undefined);
}

/** Brings in one thread, whose new messages all appear in one commit. Returns whether it is new, and their count. */
export async function importThread(
  context: ImportContext,
  section: ThreadSection,
): Promise<{ created: boolean; added: number }> {
  const created = await context.store.transact((tx) => createIfMissing(tx, section.thread));
  return { created, added: section.count > 0 ? await retryIfThreadChanged(() => importMessages(context, section)) : 0 };
}

async function createIfMissing(tx: Transaction, record: ItemOf<"thread">): Promise<boolean> {
  const { id, about, createdAt, closedAt, linked } = record;
  if (await findThread(tx, id)) return false;
  // A workspace that has a thread here keeps it.
  const taken = linked && record.workspace && await linkedThread(tx, record.workspace) !== undefined;
  const workspace = taken ? undefined : record.workspace;
  const generation = tx.next("generation");
  await replaceThread(tx, undefined, {
    id,
    about,
    createdAt,
    closedAt,
    workspace,
    generation,
    ordinals: {},
    lastAt: 0,
  });
  if (workspace && linked) saveLink(tx, { workspace, thread: id });
  return true;
}

async function importMessages(context: ImportContext, section: ThreadSection): Promise<number> {
  const { store, contents, seqs } = context;
  const { id, createdAt } = section.thread;
  const old = await store.read((reader) => findThread(reader, id));
  if (!old) throw threadChanged(id);
  const steps = async function* (): AsyncGenerator<Step> {
    for await (const step of merge(history(store, old), contents.messages(section))) {
      if (step.outcome === "present" && contents.referenced.has(step.message.seq)) {
        seqs.set(step.message.seq, step.match.seq);
      }
      yield step;
    }
  };
  if (messageCount(old) > 0 && !await hasNewMessages(steps())) return 0;
  const rewrite = await Rewrite.begin(store, old, contents.referenced);
  const here = async (seq: number | undefined): Promise<number | undefined> =>
    seq === undefined || context.restores ? seq : await rewrite.seqOf(seq) ?? seqs.get(seq);
  let added = 0;
  for await (const step of steps()) {
    if (step.outcome === "stays") await rewrite.add({ message: step.message });
    if (step.outcome !== "new") continue;
    const { answers, ends } = step.message;
    // A withdrawal whose event has been pruned is still a withdrawal, so it keeps the number that it had.
    const references = {
      answers: await here(answers),
      ends: await here(ends) ?? (step.message.key ? undefined : ends),
    };
    const renumber = !context.restores || step.sharesInstant;
    await rewrite.add({ message: { ...step.message, ...references }, imported: true, renumber });
    added++;
  }
  await rewrite.finish(
    async (tx) => await findThread(tx, id) ?? Promise.reject(threadChanged(id)),
    async (tx, from, to, importedEvent) => {
      const unused = id === GLOBAL && from.lastAt === 0;
      await replaceThread(tx, from, unused ? { ...to, createdAt } : to);
      if (importedEvent > 0) await markHeard(tx, context.policy, from, to, importedEvent);
    },
  );
  for (const [from, to] of rewrite.seqs) seqs.set(from, to);
  return added;
}

async function hasNewMessages(steps: AsyncIterable<Step>): Promise<boolean> {
  for await (const { outcome } of steps) if (outcome === "new") return true;
  return false;
}

/**
 * Keeps hooks from announcing imported events. Hooks remember the ordinal of the last event that an agent was told of,
 * so that mark moves past the imported events. The unannounced events that it skips are listed in `owed` instead.
 */
async function markHeard(tx: Transaction, policy: Policy, from: Thread, to: Thread, imported: number): Promise<void> {
  const newest = await readMessages(tx, from, "event", { from: [0, 0], limit: MAX_EVENTS, reverse: true });
  for (const agent of await listAgents(tx, policy)) {
    const { memory } = agent;
    if (!memory?.heard) continue;
    const read = (await readCursor(tx, agent.id, from)).event?.ordinal ?? 0;
    const behind = (from.ordinals.event ?? 0) - Math.max(memory.heard[from.generation] ?? 0, read);
    const heard = Math.max((to.ordinals.event ?? 0) - behind, imported);
    const unheard = newest.slice(0, Math.max(behind, 0));
    const passed = unheard.slice((to.ordinals.event ?? 0) - heard).map(({ at, seq }): Position => [at, seq]);
    const owed = [...passed, ...memory.owed?.[to.generation] ?? []].slice(0, MAX_EVENTS);
    saveMemory(tx, agent, {
      ...memory,
      heard: { ...memory.heard, [to.generation]: heard },
      ...(owed.length > 0 && { owed: { ...memory.owed, [to.generation]: owed } }),
    });
  }
}
