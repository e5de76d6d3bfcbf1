import { hasExpired, listMentions, type Mention } from "../../mentions/outbox.ts";
import { formatRfc3339 } from "../../platform/local_time.ts";
import type { Context } from "../context.ts";
import type { Json } from "./json.ts";

/** A mention that has not arrived. An unconfirmed one may have been typed. */
export type PendingMention = Mention & { state: "queued" | "unconfirmed" };

/** The mentions that have not arrived, oldest first. */
export async function listOutbox({ store }: Context): Promise<PendingMention[]> {
  const filed = await store.read((reader) => listMentions(reader));
  const now = store.now();
  return filed.filter((mention) => !hasExpired(mention, now))
    .sort((a, b) => a.seq - b.seq)
    .map((mention) => ({ ...mention, state: mention.takenAt === undefined ? "queued" : "unconfirmed" }));
}

/** A pending mention as `--json` shows it. */
export function mentionJson({ seq, recipient, state, reason = "", postedAt }: PendingMention): Json {
  return { Seq: seq, To: recipient.name, State: state, Why: reason, CreatedAt: formatRfc3339(postedAt) };
}
