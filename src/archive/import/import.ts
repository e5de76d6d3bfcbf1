import type { Registry } from "../../agents/registry/registry.ts";
import { ResolvedPaths } from "../../leases/paths/resolved.ts";
import { withSlowWork } from "../../store/outside_lock.ts";
import type { Store } from "../../store/store.ts";
import type { Table } from "../../store/table.ts";
import { GLOBAL } from "../../threads/thread.ts";
import { sweepTrash } from "../../threads/cleanup/trash.ts";
import { type StateItem, storedSize } from "./contents.ts";
import { importState, type Outcome, type StateImportContext } from "./state.ts";
import { importThread } from "./thread.ts";
import type { Archive } from "./parse.ts";

/** How far the import of one file has come. With it, a second run neither repeats nor revives anything. */
interface ImportProgress {
  /** These two are described in {@link StateImportContext}. */
  floor: number;
  restores: boolean;
  /** How many of the file's records other than threads and messages are dealt with. */
  applied: number;
}

const IMPORTS: Table<[digest: string], ImportProgress> = { name: "import" };

// An agent takes four writes and two copies of its record, in a commit of 1,000 writes and 800 KiB.
const BATCH = 100;
const BATCH_BYTES = 250_000;
// An import raises a counter in steps of 1 while other writers wait, so the number of steps has a limit.
const MAX_RAISED = 10_000_000;

/** How many records of each type had each outcome. */
export type ImportCounts = Record<Outcome, Partial<Record<StateItem["type"] | "thread" | "message", number>>>;

/** Adds to the bus whatever an archive has and the bus lacks. If it is interrupted, running it again completes it. */
export async function importArchive(
  { store, env, policy }: Pick<Registry, "store" | "env" | "policy">,
  archive: Archive,
): Promise<ImportCounts> {
  const { contents } = archive;
  const progress = await beginImport(store, archive);
  const context: StateImportContext = { store, env, contents, policy, ...progress, seqs: new Map() };
  const counts: ImportCounts = { added: {}, present: {}, skipped: {} };
  const count = (outcome: Outcome, type: keyof ImportCounts[Outcome], more = 1): void => {
    if (more > 0) counts[outcome][type] = (counts[outcome][type] ?? 0) + more;
  };
  // An answer is in its ask's thread or in `global`, so with `global` last, every ask has its seq before its answer.
  const sections = [...contents.sections.values()]
    .sort((a, b) => Number(a.thread.id === GLOBAL) - Number(b.thread.id === GLOBAL));
  for (const section of sections) {
    const { created, added } = await importThread(context, section);
    if (section.thread.id !== GLOBAL) count(created ? "added" : "present", "thread");
    count("added", "message", added);
    count("present", "message", section.count - added);
  }
  for (let done = 0; done < contents.state.length;) {
    const batch = nextBatch(contents.state, done);
    const outcomes = await withSlowWork(store).transact(async (tx) => {
      const { applied } = await tx.get(IMPORTS, [archive.digest]) ?? progress;
      if (done < applied) return batch.map((): Outcome => "present");
      // All at once, or the transaction would leave the lock for each.
      await new ResolvedPaths(tx).add(batch.flatMap((item) => item.type === "hold" ? [item.resource] : []));
      const outcomes: Outcome[] = [];
      for (const item of batch) outcomes.push(await importState(tx, context, item));
      tx.set(IMPORTS, [archive.digest], { ...progress, applied: done + batch.length });
      return outcomes;
    });
    batch.forEach(({ type }, index) => count(outcomes[index]!, type));
    done += batch.length;
  }
  await sweepTrash(store, Infinity);
  return counts;
}

/** Raises the bus's seq to the file's. If it was 0 and nobody takes one meanwhile, the file's seqs are all free. */
async function beginImport(store: Store, { digest, contents: { lastSeq } }: Archive): Promise<ImportProgress> {
  for (let reserved = 0;; reserved += MAX_RAISED) {
    const progress = await store.transact(async (tx) => {
      const known = await tx.get(IMPORTS, [digest]);
      if (known) return known;
      const before = tx.counter("seq");
      for (let seq = before; seq < Math.min(lastSeq, before + MAX_RAISED);) seq = tx.next("seq");
      if (tx.counter("seq") < lastSeq) return undefined;
      const restores = before === reserved;
      const progress = { restores, floor: restores ? 0 : tx.counter("seq"), applied: 0 };
      tx.set(IMPORTS, [digest], progress);
      return progress;
    });
    if (progress) return progress;
  }
}

function nextBatch(items: StateItem[], start: number): StateItem[] {
  let bytes = 0;
  return items.slice(start, start + BATCH).filter((item) => (bytes += storedSize(item)) <= BATCH_BYTES);
}
