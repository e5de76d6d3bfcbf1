import { formatIdentity } from "../../agents/identity/identity.ts";
import type { Reader } from "../../store/table.ts";
import { threadsActiveSince } from "../catalog.ts";
import { type Destination, threadToRead } from "../destination.ts";
import type { Kind, Message } from "../message.ts";
import type { Thread } from "../thread.ts";

/** A search reads no more messages than this, so that its cost does not grow with history. */
export const MAX_SEARCHED: number = 5000;

/** Which messages a read is about. */
export interface Selection {
  /** Absent for every thread. */
  destination: Destination | undefined;
  kinds: Kind[];
  pattern?: Pick<RegExp, "test">;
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
export function matching({ pattern }: Selection, messages: Message[]): Message[] {
  if (!pattern) return messages;
  return messages.filter(({ body, resource = "", key = resource, by }) =>
    [body, key, formatIdentity(by)].some((text) => pattern.test(text))
  );
}
