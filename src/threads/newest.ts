import type { Reader } from "../store/table.ts";
import type { Kind, Message } from "./message.ts";
import { byPosition, type Position, readMessages } from "./messages.ts";
import type { Thread } from "./thread.ts";

/** A thread's messages of one kind, from a position on. */
export interface Run {
  thread: Thread;
  kind: Kind;
  from: Position;
  /** How many there are. */
  recent: number;
}

/**
 * The newest `limit` messages of all the runs, oldest first. Each run first gives an equal share, and then only as many
 * more as could still be among them.
 */
export async function readNewest(reader: Reader, all: Run[], limit: number): Promise<Message[]> {
  const runs = all.filter((run) => run.recent > 0);
  const read = ({ thread, kind, from }: Run, limit: number, oldest?: Message): Promise<Message[]> =>
    readMessages(reader, thread, kind, { from, before: oldest && [oldest.at, oldest.seq], limit, reverse: true });
  const shares = await Promise.all(runs.map((run) => read(run, Math.ceil(limit / runs.length))));
  const known = shares.flat().sort(byPosition).reverse();
  const rest = await Promise.all(runs.map((run, index) => {
    // Messages that were posted since the thread was read can crowd all others out of a share.
    const oldest = shares[index]!.at(-1);
    const room = limit - (oldest ? known.indexOf(oldest) + 1 : 0);
    return room > 0 && shares[index]!.length < run.recent ? read(run, room, oldest) : [];
  }));
  return [...known, ...rest.flat()].sort(byPosition).slice(-limit);
}
