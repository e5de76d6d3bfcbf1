import type { FileMessage } from "./contents.ts";
import type { StoredMessage } from "../history.ts";

/** One message of the merged thread: only in the store (`stays`), in both (`present`), or only in the file (`new`). */
export type Step =
  | { outcome: "stays"; message: StoredMessage }
  | { outcome: "present"; message: FileMessage; match: StoredMessage }
  | {
    outcome: "new";
    message: FileMessage;
    /** The thread has other messages of the same instant, which come first. */
    sharesInstant: boolean;
  };

/**
 * Walks a thread's messages and a file's, both oldest first, and tells which of the file's are new. Each stored
 * message matches at most one of the file's, so two equal messages both survive.
 */
export async function* merge(
  stored: AsyncIterator<StoredMessage>,
  incoming: Iterable<FileMessage>,
): AsyncGenerator<Step> {
  let head = await stored.next();
  let instant: number | undefined;
  let sameInstant = new Map<string, StoredMessage[]>();
  for (const message of incoming) {
    if (message.at !== instant) [instant, sameInstant] = [message.at, new Map()];
    for (; !head.done && head.value.at <= instant; head = await stored.next()) {
      yield { outcome: "stays", message: head.value };
      if (head.value.at < instant) continue;
      const key = contentKey(head.value);
      if (!sameInstant.get(key)?.push(head.value)) sameInstant.set(key, [head.value]);
    }
    const match = sameInstant.size > 0 ? sameInstant.get(contentKey(message))?.shift() : undefined;
    yield match
      ? { outcome: "present", message, match }
      : { outcome: "new", message, sharesInstant: sameInstant.size > 0 };
  }
  for (; !head.done; head = await stored.next()) yield { outcome: "stays", message: head.value };
}

// The seq is left out, since an import may have changed it. Bermuda's seq tells apart equal messages of different logs.
function contentKey({ kind, by, body, resource, key, bermudaSeq }: FileMessage): string {
  return JSON.stringify([kind, by.name, by.job, by.run, by.pid, body.toWellFormed(), resource, key, bermudaSeq]);
}
