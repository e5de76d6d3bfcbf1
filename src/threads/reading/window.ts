import { DAY, formatDuration } from "../../platform/duration.ts";
import { counted } from "../../platform/text.ts";
import type { Reader } from "../../store/table.ts";
import type { Kind, Message } from "../message.ts";
import { byPosition, type Position, readMessages } from "../messages.ts";
import { messageCount, type Thread } from "../thread.ts";

/** How far back a read goes: the last `limit` messages, none older than `since` milliseconds. */
export interface Bounds {
  since: number;
  limit: number;
}

/** The window of a plain `thread log`. */
export const DEFAULT_BOUNDS: Bounds = { since: DAY, limit: 50 };

/** The widest window. Reading is paid for out of an agent's context. */
export const CEILING: Bounds = { since: 7 * DAY, limit: 200 };

/** The messages that a read shows, and counts of those it leaves out. */
export interface Window {
  /** Oldest first. */
  messages: Message[];
  /** How many are recent enough, shown or not. */
  recent: number;
  /** How many are too old. */
  older: number;
}

/** A thread's messages of one kind, from a position on. */
interface Tail {
  thread: Thread;
  kind: Kind;
  from: Position;
  /** How many there are. */
  recent: number;
}

/** The bounds for a request. Zero or less means the default, and more than the ceiling means the ceiling. */
export function clampBounds({ since = 0, limit = 0 }: Partial<Bounds>): { bounds: Bounds; notice?: string } {
  const bounds = {
    since: since > 0 ? Math.min(since, CEILING.since) : DEFAULT_BOUNDS.since,
    limit: limit > 0 ? Math.min(limit, CEILING.limit) : DEFAULT_BOUNDS.limit,
  };
  const over = [
    ...(limit > CEILING.limit ? [`--limit ${limit}`] : []),
    ...(since > CEILING.since ? [`--since ${formatDuration(since)}`] : []),
  ];
  return over.length > 0
    ? { bounds, notice: `clamped ${over.join(" and ")} to the ceiling of ${ceiling()}` }
    : { bounds };
}

/** Reads a window over some kinds of some threads. The counts come from ordinals, so nothing is scanned. */
export async function readWindow(reader: Reader, threads: Thread[], kinds: Kind[], bounds: Bounds): Promise<Window> {
  const from: Position = [reader.now - bounds.since, 0];
  const tails = await Promise.all(
    threads.flatMap((thread) =>
      kinds.filter((kind) => thread.ordinals[kind]).map(async (kind): Promise<Tail> => {
        const [first] = await readMessages(reader, thread, kind, { from, limit: 1 });
        return { thread, kind, from, recent: first ? thread.ordinals[kind]! - first.ordinal + 1 : 0 };
      })
    ),
  );
  const recent = tails.reduce((sum, tail) => sum + tail.recent, 0);
  const all = threads.reduce((sum, thread) => sum + messageCount(thread, kinds), 0);
  return { messages: await readNewest(reader, tails, bounds.limit), recent, older: all - recent };
}

/**
 * The newest `limit` messages of all the tails, oldest first. Each tail first gives an equal share, and then only as
 * many more as could still be among the newest.
 */
async function readNewest(reader: Reader, all: Tail[], limit: number): Promise<Message[]> {
  const tails = all.filter((tail) => tail.recent > 0);
  const read = ({ thread, kind, from }: Tail, limit: number, oldest?: Message): Promise<Message[]> =>
    readMessages(reader, thread, kind, { from, before: oldest && [oldest.at, oldest.seq], limit, reverse: true });
  const shares = await Promise.all(tails.map((tail) => read(tail, Math.ceil(limit / tails.length))));
  const known = shares.flat().sort(byPosition).reverse();
  const rest = await Promise.all(tails.map((tail, index) => {
    // Messages that were posted since the thread was read can crowd all others out of a share.
    const oldest = shares[index]!.at(-1);
    const room = limit - (oldest ? known.indexOf(oldest) + 1 : 0);
    return room > 0 && shares[index]!.length < tail.recent ? read(tail, room, oldest) : [];
  }));
  return [...known, ...rest.flat()].sort(byPosition).slice(-limit);
}

/** The line that says what a window left out, if anything. A cut log must never look complete. */
export function windowNotice(
  { messages, recent, older }: Window,
  bounds: Bounds,
  verb: "showing" | "searched" = "showing",
): string | undefined {
  if (messages.length === recent && older === 0) return undefined;
  const shown = messages.length < recent ? `the last ${messages.length} of ` : "";
  const span = `${counted(recent, "message")} in the last ${formatDuration(bounds.since)}`;
  const rest = older > 0 ? `, and ${older} older than that${shown ? "" : " left out"}` : "";
  return `${verb} ${shown}${span}${rest}; --since/--limit to widen, ceiling is ${ceiling()}`;
}

function ceiling(): string {
  return `${CEILING.limit} messages / ${formatDuration(CEILING.since)}`;
}
