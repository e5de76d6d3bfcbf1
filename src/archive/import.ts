import { readPolicy } from "../agents/registry/policy.ts";
import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import type { Table } from "../store/table.ts";
import { GLOBAL } from "../threads/thread.ts";
import { sweepTrash } from "../threads/trash.ts";
import { type StateItem, storedSize } from "./contents.ts";
import { type Fate, importState, type StateJob } from "./import_state.ts";
import { importThread } from "./import_thread.ts";
import type { Archive } from "./parse.ts";

/** How far the import of one file has come. With it, a second run neither repeats nor revives anything. */
interface Receipt {
  floor: number;
  restores: boolean;
  /** How many of the file's records other than threads and messages are dealt with. */
  applied: number;
}

const RECEIPTS: Table<[digest: string], Receipt> = { name: "import" };

// An agent takes four writes and two copies of its record, in a commit of 1,000 writes and 800 KiB.
const BATCH = 100;
const BATCH_BYTES = 250_000;
// A counter moves by one at a time, and other writers wait meanwhile.
const MAX_RAISED = 10_000_000;

/** How many records of each type met each fate. */
export type FateCounts = Record<Fate, Partial<Record<StateItem["type"] | "thread" | "message", number>>>;

/** Adds to the bus whatever an archive has and the bus lacks. If it is interrupted, running it again completes it. */
export async function importArchive(store: Store, env: Env, archive: Archive): Promise<FateCounts> {
  const { contents } = archive;
  const policy = readPolicy(env);
  const receipt = await openReceipt(store, archive);
  const job: StateJob = { store, env, contents, policy, ...receipt, seqs: new Map() };
  const tally: FateCounts = { added: {}, present: {}, skipped: {} };
  const count = (fate: Fate, type: keyof FateCounts[Fate], more = 1): void => {
    if (more > 0) tally[fate][type] = (tally[fate][type] ?? 0) + more;
  };
  // An answer is in its ask's thread or in `global`, so with that last, every ask has its seq before its answer.
  const sections = [...contents.sections.values()]
    .sort((a, b) => Number(a.thread.id === GLOBAL) - Number(b.thread.id === GLOBAL));
  for (const section of sections) {
    const { created, added } = await importThread(job, section);
    if (section.thread.id !== GLOBAL) count(created ? "added" : "present", "thread");
    count("added", "message", added);
    count("present", "message", section.count - added);
  }
  for (let done = 0; done < contents.state.length;) {
    const batch = nextBatch(contents.state, done);
    const fates = await store.transact(async (tx) => {
      const { applied } = await tx.get(RECEIPTS, [archive.digest]) ?? receipt;
      if (done < applied) return batch.map((): Fate => "present");
      const fates: Fate[] = [];
      for (const item of batch) fates.push(await importState(tx, job, item));
      tx.set(RECEIPTS, [archive.digest], { ...receipt, applied: done + batch.length });
      return fates;
    });
    batch.forEach(({ type }, index) => count(fates[index]!, type));
    done += batch.length;
  }
  await sweepTrash(store, Infinity);
  return tally;
}

/** Raises the bus's seq to the file's. If it was 0 and nobody takes one meanwhile, the file's seqs are all free. */
async function openReceipt(store: Store, { digest, contents: { lastSeq } }: Archive): Promise<Receipt> {
  for (let reserved = 0;; reserved += MAX_RAISED) {
    const receipt = await store.transact(async (tx) => {
      const known = await tx.get(RECEIPTS, [digest]);
      if (known) return known;
      const before = tx.counter("seq");
      for (let seq = before; seq < Math.min(lastSeq, before + MAX_RAISED);) seq = tx.next("seq");
      if (tx.counter("seq") < lastSeq) return undefined;
      const restores = before === reserved;
      const receipt = { restores, floor: restores ? 0 : tx.counter("seq"), applied: 0 };
      tx.set(RECEIPTS, [digest], receipt);
      return receipt;
    });
    if (receipt) return receipt;
  }
}

function nextBatch(items: StateItem[], start: number): StateItem[] {
  let bytes = 0;
  return items.slice(start, start + BATCH).filter((item) => (bytes += storedSize(item)) <= BATCH_BYTES);
}
