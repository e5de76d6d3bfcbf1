import { formatIdentity } from "../../agents/identity/identity.ts";
import { type LinearPattern, PatternSearch } from "../../platform/pattern_search.ts";
import type { Reader } from "../../store/table.ts";
import { threadsActiveSince } from "../catalog.ts";
import { type Destination, threadToRead } from "../destination.ts";
import type { Kind, Message } from "../message.ts";
import type { Thread } from "../thread.ts";

/** A search reads no more messages than this, so that its cost does not grow with history. */
export const MAX_SEARCHED: number = 5000;

// How many texts of each message are searched.
const FIELDS = 3;

/** Which messages a read is about. */
export interface Selection {
  /** Absent for every thread. */
  destination: Destination | undefined;
  kinds: Kind[];
  pattern?: RegExp | LinearPattern;
}

/** The selected threads, and how many selected messages are in closed threads that have none since `since`. */
export async function selectThreads(
  reader: Reader,
  { destination, kinds }: Selection,
  since: number,
): Promise<{ threads: Thread[]; elsewhere: number }> {
  if (!destination) return await threadsActiveSince(reader, since, kinds);
  return { threads: [await threadToRead(reader, destination) ?? []].flat(), elsewhere: 0 };
}

/** The messages whose text, resource, key or author matches the selection's pattern, if it has one. */
export async function matching({ pattern }: Selection, messages: Message[]): Promise<Message[]> {
  if (!pattern) return messages;
  const fields = messages.map(({ body, resource = "", key = resource, by }) => [body, key, formatIdentity(by)]);
  const search = new PatternSearch(pattern);
  const found = await search.test(fields.flat()).finally(() => search.close());
  return messages.filter((_, index) => found.slice(index * FIELDS, (index + 1) * FIELDS).includes(true));
}
