import { BusError } from "../../platform/errors.ts";
import { nearest } from "../../platform/nearest.ts";
import { quotedName } from "../../platform/quoting.ts";
import type { Reader } from "../../store/table.ts";
import { threadsActiveSince } from "../catalog.ts";
import type { Message } from "../message.ts";
import { readMessages } from "../messages.ts";
import { MAX_SEARCHED } from "../reading/selection.ts";
import { CEILING } from "../reading/window.ts";
import type { Thread } from "../thread.ts";
import { findStatement, standingFact, standingFacts } from "./facts.ts";
import { foldKey } from "./key.ts";

/** The event that has this seq. One with no key is searched for: far back in `own`, and among the newest elsewhere. */
export async function eventWithSeq(reader: Reader, own: Thread | undefined, seq: number): Promise<Message> {
  const known = await findStatement(reader, seq);
  if (known) return known.message;
  const { threads } = await threadsActiveSince(reader, reader.now - CEILING.since, ["event"]);
  const searches = [...own ? [own, ...threads] : threads].map((thread) => ({ thread, limit: CEILING.limit }));
  for (const { thread, limit } of own ? [...searches, { thread: own, limit: MAX_SEARCHED }] : searches) {
    const events = await readMessages(reader, thread, "event", { from: [0, 0], limit, reverse: true });
    const found = events.find((event) => event.seq === seq);
    if (found) return found;
  }
  throw new BusError("unknown_event", `#${seq} is no event or open ask`, {
    hint: "see `muxbus thread log --all`; for an old event of another thread, pass --thread",
  });
}

/** The fact that stands under a key in `own`. The refusal says where else that key stands, or what is near it. */
export async function factWithKey(reader: Reader, own: Thread | undefined, key: string): Promise<Message> {
  const fact = own && await standingFact(reader, own, key);
  if (fact) return fact.message;
  const all = (await standingFacts(reader)).map(({ message }) => message);
  const elsewhere = all.findLast((other) => foldKey(other.key!) === foldKey(key));
  const guess = nearest(key, all.filter(({ thread }) => thread === own?.id).map((other) => other.key!));
  const where = own ? `thread ${own.id}` : "this workspace's thread";
  throw new BusError("unknown_fact", `no fact ${quotedName(key)} stands in ${where}`, {
    hint: elsewhere
      ? `one stands in thread ${elsewhere.thread}: \`muxbus thread retract ${elsewhere.seq}\` withdraws it`
      : guess
      ? `did you mean ${quotedName(guess)}?`
      : "see `muxbus thread facts`",
  });
}
