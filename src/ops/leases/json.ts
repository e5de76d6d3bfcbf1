import type { Hold, QueueEntry } from "../../leases/lease.ts";
import { formatRfc3339 } from "../../platform/local_time.ts";
import { identityJson, type Json, timeOrNull } from "../threads/json.ts";

/** A hold as `--json` shows it. The keys after `Seq` are there only when they have something to say. */
export function holdJson(hold: Hold, waiting: QueueEntry[] = []): Json {
  const queue = waiting.map((entry) => ({ Holder: identityJson(entry.holder), Since: formatRfc3339(entry.since) }));
  return {
    Resource: hold.resource,
    Holder: identityJson(hold.holder),
    Why: hold.why,
    Since: formatRfc3339(hold.since),
    ExpiresAt: timeOrNull(hold.expiresAt),
    Seq: hold.token,
    ...(hold.tie && { WhileAlive: true }),
    ...(hold.gone && { HolderGone: true }),
    ...(hold.rule && { ByRule: true }),
    ...(hold.slots > 1 && { Slot: hold.slot, Slots: hold.slots }),
    ...(queue.length > 0 && { Waiting: queue }),
  };
}
