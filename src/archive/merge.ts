import type { Incoming } from "./contents.ts";
import type { Archived } from "./history.ts";

/** One step through a thread and a file together. */
export type Step =
  | { fate: "stays"; message: Archived }
  | { fate: "present"; message: Incoming; twin: Archived }
  | {
    fate: "new";
    message: Incoming;
    /** The thread has other messages of the same instant, which come first. */
    crowded: boolean;
  };

/**
 * Walks a thread's messages and a file's, both oldest first, and tells which of the file's are new. Each stored
 * message stands for one of the file's at most, so two that are alike both survive.
 */
export async function* merge(stored: AsyncIterator<Archived>, incoming: Iterable<Incoming>): AsyncGenerator<Step> {
  let head = await stored.next();
  let instant: number | undefined;
  let alike = new Map<string, Archived[]>();
  for (const message of incoming) {
    if (message.at !== instant) [instant, alike] = [message.at, new Map()];
    for (; !head.done && head.value.at <= instant; head = await stored.next()) {
      yield { fate: "stays", message: head.value };
      if (head.value.at < instant) continue;
      const key = likeness(head.value);
      if (!alike.get(key)?.push(head.value)) alike.set(key, [head.value]);
    }
    const twin = alike.size > 0 ? alike.get(likeness(message))?.shift() : undefined;
    yield twin ? { fate: "present", message, twin } : { fate: "new", message, crowded: alike.size > 0 };
  }
  for (; !head.done; head = await stored.next()) yield { fate: "stays", message: head.value };
}

// Not the seq, which an import may have changed. Bermuda's tells apart twins that come in different logs.
function likeness({ kind, by, body, resource, bermudaSeq }: Incoming): string {
  return JSON.stringify([kind, by.name, by.job, by.run, by.pid, body.toWellFormed(), resource, bermudaSeq]);
}
