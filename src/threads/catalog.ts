import { BusError } from "../platform/errors.ts";
import { nearest } from "../platform/nearest.ts";
import { type Reader, type Table, type Transaction, values } from "../store/table.ts";
import { checkThreadId, GLOBAL, type Thread } from "./thread.ts";

// Closed threads pile up with time, so they stand apart and listing the open ones never reads them.
const OPEN: Table<[id: string], Thread> = { name: "thread", topic: "threads" };
const CLOSED: Table<[id: string], Thread> = { name: "closed-thread", topic: "threads" };

/** The thread `id`, open or closed. */
export async function findThread(reader: Reader, id: string): Promise<Thread | undefined> {
  const open = await reader.get(OPEN, [checkThreadId(id)]);
  return open ?? (id === GLOBAL ? unusedGlobal(reader.now) : await reader.get(CLOSED, [id]));
}

/** The thread `id`, open or closed. An unknown one is refused with the nearest id there is. */
export async function requireThread(reader: Reader, id: string): Promise<Thread> {
  const thread = await findThread(reader, id);
  if (thread) return thread;
  const guess = nearest(id, (await allThreads(reader)).map((known) => known.id));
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

/** The open threads, then the closed ones. */
export async function allThreads(reader: Reader): Promise<Thread[]> {
  return [...await openThreads(reader), ...await closedThreads(reader)];
}

/** Stores a thread. One that opens or closes must be taken out with {@link dropThread} first. */
export function saveThread(tx: Transaction, thread: Thread): void {
  tx.set(tableOf(thread), [thread.id], thread);
}

/** Takes a thread out of the catalog. Its messages stay. */
export function dropThread(tx: Transaction, thread: Thread): void {
  tx.delete(tableOf(thread), [thread.id]);
}

function tableOf(thread: Thread): Table<[string], Thread> {
  return thread.closedAt === undefined ? OPEN : CLOSED;
}

function unusedGlobal(now: number): Thread {
  const about = "everything that names no other thread";
  return { id: GLOBAL, about, createdAt: now, generation: 0, ordinals: {}, lastAt: 0 };
}
