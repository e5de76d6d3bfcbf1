import { BusError } from "../platform/errors.ts";
import { nearest } from "../platform/nearest.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import { type Kind, KINDS } from "./message.ts";
import { checkThreadId, GLOBAL, messageCount, type Thread } from "./thread.ts";

// Closed threads pile up with time, so they have a table of their own, and listing the open ones never reads them.
const OPEN: Table<[id: string], Thread> = { name: "thread", topic: "threads" };
const CLOSED: Table<[id: string], Thread> = { name: "closed-thread", topic: "threads" };
// These two tables let a read of all threads skip each closed thread that has no message in the time asked for.
const CLOSED_BY_TIME: Table<[lastAt: number, id: string], Record<string, never>> = { name: "closed-by-time" };
const CLOSED_TOTALS: Table<[], Partial<Record<Kind, number>>> = { name: "closed-totals" };

const MAX_GUESSES = 500;

/** The thread `id`, open or closed. */
export async function findThread(reader: Reader, id: string): Promise<Thread | undefined> {
  const open = await reader.get(OPEN, [checkThreadId(id)]);
  return open ?? (id === GLOBAL ? unusedGlobal(reader.now) : await reader.get(CLOSED, [id]));
}

/** The thread `id`, open or closed. An unknown one is refused with the nearest id there is. */
export async function requireThread(reader: Reader, id: string): Promise<Thread> {
  const thread = await findThread(reader, id);
  if (thread) return thread;
  const recent = await reader.list(CLOSED_BY_TIME, { reverse: true, limit: MAX_GUESSES });
  const guess = nearest(id, [
    ...(await openThreads(reader)).map((open) => open.id),
    ...recent.map(({ key }) => key[1]),
  ]);
  throw new BusError("unknown_thread", `there is no thread ${id}`, {
    hint: guess ? `did you mean ${guess}?` : `see \`muxbus thread list\`, or make it with \`muxbus thread new ${id}\``,
    details: { suggestion: guess ?? null },
  });
}

/** The thread `id`, which must exist and take new messages. */
export async function requireOpenThread(reader: Reader, id: string): Promise<Thread> {
  const thread = await requireThread(reader, id);
  if (thread.closedAt === undefined) return thread;
  throw new BusError("thread_closed", `thread ${id} is closed`, {
    hint: `write to another, or run \`muxbus thread reopen ${id}\``,
  });
}

/** The thread in which to follow something up, or `global` if it has been closed or removed since. */
export async function openThreadOrGlobal(reader: Reader, id: string): Promise<Thread> {
  return await reader.get(OPEN, [id]) ?? await requireThread(reader, GLOBAL);
}

/** The open threads: `global`, then the others by id. */
export async function openThreads(reader: Reader): Promise<Thread[]> {
  const threads = await values(reader, OPEN);
  const global = threads.find((thread) => thread.id === GLOBAL) ?? unusedGlobal(reader.now);
  return [global, ...threads.filter((thread) => thread !== global)];
}

/** The closed threads, by id. */
export function closedThreads(reader: Reader): Promise<Thread[]> {
  return values(reader, CLOSED);
}

/** The open threads and the closed ones written to since a time, and how many messages of `kinds` the rest hold. */
export async function threadsActiveSince(
  reader: Reader,
  since: number,
  kinds: Kind[],
): Promise<{ threads: Thread[]; elsewhere: number }> {
  const recent = await reader.list(CLOSED_BY_TIME, { start: [since] });
  const closed = (await Promise.all(recent.map(({ key }) => reader.get(CLOSED, [key[1]])))).flatMap((found) =>
    found ?? []
  );
  const totals = await reader.get(CLOSED_TOTALS, []) ?? {};
  const all = kinds.reduce((sum, kind) => sum + (totals[kind] ?? 0), 0);
  const elsewhere = closed.reduce((rest, thread) => rest - messageCount(thread, kinds), all);
  return { threads: [...await openThreads(reader), ...closed], elsewhere: Math.max(0, elsewhere) };
}

/** Stores a thread that is open and stays so. */
export function saveOpenThread(tx: Transaction, thread: Thread): void {
  tx.set(OPEN, [thread.id], thread);
}

/** Replaces the record of a thread, open or closed. With no `next`, the thread is deleted. */
export async function replaceThread(tx: Transaction, old: Thread | undefined, next: Thread | undefined): Promise<void> {
  if (old) tx.delete(tableOf(old), [old.id]);
  if (old?.closedAt !== undefined) {
    tx.delete(CLOSED_BY_TIME, [old.lastAt, old.id]);
    await addToTotals(tx, old, -1);
  }
  if (next) tx.set(tableOf(next), [next.id], next);
  if (next?.closedAt !== undefined) {
    tx.set(CLOSED_BY_TIME, [next.lastAt, next.id], {});
    await addToTotals(tx, next, 1);
  }
}

async function addToTotals(tx: Transaction, thread: Thread, sign: 1 | -1): Promise<void> {
  const totals = { ...await tx.get(CLOSED_TOTALS, []) };
  for (const kind of KINDS) totals[kind] = (totals[kind] ?? 0) + sign * messageCount(thread, [kind]);
  tx.set(CLOSED_TOTALS, [], totals);
}

function tableOf(thread: Thread): Table<[string], Thread> {
  return thread.closedAt === undefined ? OPEN : CLOSED;
}

function unusedGlobal(now: number): Thread {
  const about = "everything that names no other thread";
  return { id: GLOBAL, about, createdAt: now, generation: 0, ordinals: {}, lastAt: 0 };
}
