import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import { BEING_TYPED, deliver, type Delivery } from "./deliver.ts";
import { dueBefore, type Mention } from "./outbox.ts";
import type { Recipient } from "./recipient.ts";

/** What became of one recipient's mention, as its poster is told. */
export type Outcome = Delivery & { recipient: Recipient };

/** Makes the first attempt at each mention of a message. Never throws. */
export function dispatch(store: Store, env: Env, mentions: Mention[]): Promise<Outcome[]> {
  return Promise.all(mentions.map(async (mention): Promise<Outcome> => {
    const { recipient, reason } = mention;
    if (reason !== undefined) return { recipient, outcome: "queued", reason };
    // What has waited goes first, so that the recipient reads in order.
    for (const earlier of await store.read((reader) => dueBefore(reader, mention)).catch(() => [])) {
      const delivery = await deliver(store, env, earlier);
      if (delivery.outcome === "queued" && delivery.reason !== BEING_TYPED) break;
    }
    return { recipient, ...await deliver(store, env, mention) };
  }));
}
