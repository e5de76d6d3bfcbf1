import { listPaneNames } from "../agents/identity/pane_names.ts";
import { readBeliefs } from "../agents/registry/beliefs.ts";
import type { Policy } from "../agents/registry/policy.ts";
import type { Registry } from "../agents/registry/registry.ts";
import { listAgents } from "../agents/registry/records.ts";
import { readHolds } from "../leases/lease_store.ts";
import { listWants } from "../leases/notices/wants.ts";
import { hasExpired, listMentions, readMentionBody } from "../mentions/outbox.ts";
import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import type { Entry, Key, Reader, Table } from "../store/table.ts";
import { ANSWERS, openAsks } from "../threads/asks/asks.ts";
import { closedThreads, openThreads } from "../threads/catalog.ts";
import { endingOf, FACTS, standingFacts, WITHDRAWN, withEnding } from "../threads/facts/facts.ts";
import { CURSORS } from "../threads/reading/cursors.ts";
import { type Kind, KINDS, type Message } from "../threads/message.ts";
import { byPosition } from "../threads/messages.ts";
import { GLOBAL, messageCount, type Thread } from "../threads/thread.ts";
import { allLinks } from "../threads/workspace_links.ts";
import { EXPORT_VERSION, type Item, itemFormatter, type ItemOf } from "./format.ts";
import { history, retryIfThreadChanged } from "./history.ts";
import type { Spool } from "./spool.ts";

const PAGE = 500;

/** All but the messages, the answers and what has ended, at one moment. Those never change, so they can be read afterwards. */
interface Snapshot {
  lastSeq: number;
  threads: Thread[];
  linked: Set<string>;
  cursors: Map<number, ItemOf<"cursor">[]>;
  state: Item[];
  /** The seqs of the facts in `state`. */
  standing: Set<number>;
}

/** Writes the bus as it is at one moment into `spool`, while others go on writing. Returns the number of records. */
export function exportBus(
  { store, env, policy }: Pick<Registry, "store" | "env" | "policy">,
  spool: Spool,
): Promise<number> {
  const format = itemFormatter();
  return retryIfThreadChanged(async () => {
    spool.clear();
    // A transaction holds the writers off, though it writes nothing.
    const snapshot = await store.transact((tx) => takeSnapshot(tx, env, policy));
    let records = 0;
    const add = (item: Item): void => {
      spool.add(format(item));
      records++;
    };
    spool.add(format({ type: "muxbus-export", version: EXPORT_VERSION, lastSeq: snapshot.lastSeq }));
    for (const thread of snapshot.threads) await exportThread(store, thread, snapshot, add);
    await exportEnded(store, snapshot, add);
    snapshot.state.forEach(add);
    await exportAnswers(store, snapshot.lastSeq, add);
    spool.add(format({ type: "end", records }));
    return records;
  });
}

async function takeSnapshot(reader: Reader, env: Env, policy: Policy): Promise<Snapshot> {
  // An unused `global` is not stored, and has no time of its own.
  const threads = [...await openThreads(reader), ...await closedThreads(reader)]
    .filter((thread) => thread.id !== GLOBAL || messageCount(thread) > 0);
  const cursors: Snapshot["cursors"] = new Map(threads.map(({ generation }) => [generation, []]));
  for (const { key, value } of await reader.list(CURSORS)) {
    cursors.get(key[0])?.push({ type: "cursor", thread: GLOBAL, reader: key[1], read: value });
  }
  // Facts come first: during an import, an agent would take one that is not there yet for ended.
  const facts = await standingFacts(reader);
  const state = facts.map((fact): Item => ({ ...fact, type: "fact" }));
  for (const agent of await listAgents(reader, policy)) {
    const told = await readBeliefs(reader, agent.id);
    state.push({ ...agent, type: "agent", told: told.facts.length + told.events.length > 0 ? told : undefined });
  }
  for (const paneName of await listPaneNames(reader)) state.push({ ...paneName, type: "alias" });
  for (const { tie, signs: _, ...hold } of await readHolds(reader, env)) {
    // It belongs to calls that run on this bus.
    if (hold.rule) continue;
    state.push({ ...hold, type: "hold", whileAlive: tie && { processes: tie.processes, agent: tie.record?.id } });
  }
  for (const ask of await openAsks(reader)) state.push({ ...ask, type: "ask" });
  // A notice that a lease is free may be untrue by the time of an import.
  const notices = (await listWants(reader)).map(({ notice }) => notice?.seq);
  for (const mention of await listMentions(reader)) {
    if (notices.includes(mention.seq)) continue;
    const body = await readMentionBody(reader, mention);
    if (body && !hasExpired(mention, reader.now)) state.push({ ...body, ...mention, type: "mention" });
  }
  const linked = new Set((await allLinks(reader)).map((link) => link.thread));
  const standing = new Set(facts.map(({ message }) => message.seq));
  return { lastSeq: reader.counter("seq"), threads, linked, cursors, state, standing };
}

async function exportThread(
  store: Store,
  thread: Thread,
  snapshot: Snapshot,
  add: (item: Item) => void,
): Promise<void> {
  add({ ...thread, type: "thread", linked: snapshot.linked.has(thread.id) || undefined });
  const oldest: Partial<Record<Kind, Message>> = {};
  for await (const message of history(store, thread)) {
    oldest[message.kind] ??= message;
    add({ ...message, type: "message" });
  }
  for (const cursor of snapshot.cursors.get(thread.generation) ?? []) {
    // A position before the oldest message that is left means the same as no position.
    const positions = KINDS.flatMap((kind) => {
      const [first, position] = [oldest[kind], cursor.read[kind]];
      return first && position && byPosition(first, position) <= 0 ? [[kind, position]] : [];
    });
    if (positions.length > 0) add({ ...cursor, thread: thread.id, read: Object.fromEntries(positions) });
  }
}

async function exportAnswers(store: Store, lastSeq: number, add: (item: Item) => void): Promise<void> {
  for await (const { key: [ask], value: { message } } of entriesOf(store, ANSWERS)) {
    if (message.seq <= lastSeq) add({ type: "answer", ask, message });
  }
}

/** The facts and events that had ended by the time of the snapshot. Those of removed threads have no message to mark. */
async function exportEnded(store: Store, { lastSeq, standing }: Snapshot, add: (item: Item) => void): Promise<void> {
  for (const table of [FACTS, WITHDRAWN]) {
    for await (const { key: [seq], value } of entriesOf(store, table)) {
      const isLater = Math.max(seq, value.ending?.seq ?? 0) > lastSeq;
      const ending = isLater || standing.has(seq) ? undefined : endingOf(value, Infinity);
      if (ending && ending.how !== "removed") add({ ...withEnding(value, ending), type: "fact" });
    }
  }
}

async function* entriesOf<K extends Key, V>(store: Store, table: Table<K, V>): AsyncGenerator<Entry<K, V>> {
  let start: Key | undefined;
  do {
    const page = await store.read((reader) => reader.list(table, { start, limit: PAGE + 1 }));
    yield* page.slice(0, PAGE);
    start = page[PAGE]?.key;
  } while (start);
}
