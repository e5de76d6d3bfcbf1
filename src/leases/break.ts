import { formatIdentity, type Identity } from "../agents/identity/identity.ts";
import { fileNotice, type NoticeSettings } from "../mentions/notice.ts";
import type { Mention } from "../mentions/outbox.ts";
import { BusError } from "../platform/errors.ts";
import { collapse, firstChars } from "../platform/text.ts";
import { withSlowWork } from "../store/outside_lock.ts";
import type { Store } from "../store/store.ts";
import { openThreadOrGlobal } from "../threads/catalog.ts";
import { appendMessage } from "../threads/messages.ts";
import { distinctLeases, type Hold, sameLease } from "./lease.ts";
import { loseHold } from "./lease_store.ts";
import { sweepLeasesNear } from "./nearby.ts";
import { holdsOn, type Overlaps, sameResource } from "./resource.ts";
import { MAX_REASON } from "./wording.ts";

/** A request to end somebody else's lease. */
export interface BreakRequest {
  resource: string;
  /** Only the holder of this slot. */
  slot?: number;
  by: Identity;
  why: string;
}

/** A lease that was broken, and the mention that tells its holder, if the holder can be reached. */
export interface Broken {
  hold: Hold;
  mentions: Mention[];
}

/** Ends the leases on a resource, whoever holds them. Each is recorded where it was claimed, and its holder is told. */
export function breakLease(
  store: Store,
  { resource, slot, by, why }: BreakRequest,
  settings: NoticeSettings,
): Promise<Broken[]> {
  return withSlowWork(store).transact(async (tx) => {
    const { holds: live, overdue, overlaps } = await sweepLeasesNear(tx, [resource], settings.env);
    const holds = [...live, ...overdue];
    const targets = holdsOn(resource, holds).filter((hold) => slot === undefined || hold.slot === slot);
    if (targets.length === 0) throw nothingToBreak(resource, slot, holds, overlaps);
    const broken: Broken[] = [];
    for (const hold of distinctLeases(targets)) {
      const ending = { how: "broken", at: tx.now, by, why: firstChars(collapse(why), MAX_REASON) } as const;
      for (const part of targets.filter((other) => sameLease(other, hold))) loseHold(tx, part, ending);
      const draft = { kind: "release", by, body: why, resource: hold.resource, broke: hold.holder } as const;
      const { seq, thread } = appendMessage(tx, await openThreadOrGlobal(tx, hold.thread), draft);
      const body = `broke your lease on ${resource} (held as ${formatIdentity(hold.holder)}), so stop using it: ${why}`;
      broken.push({
        hold,
        mentions: await fileNotice(tx, settings, hold.holder, { seq, thread, author: by.name, body }),
      });
    }
    return broken;
  });
}

function nothingToBreak(resource: string, slot: number | undefined, holds: Hold[], overlaps: Overlaps): BusError {
  const near = holds.find((hold) => !sameResource(hold.resource, resource) && overlaps(hold.resource, resource));
  return new BusError("not_held", `nobody holds ${slot === undefined ? "" : `slot ${slot} of `}${resource}`, {
    hint: near ? `it is covered by ${near.resource}, so name that` : "see `muxbus thread status`",
  });
}
