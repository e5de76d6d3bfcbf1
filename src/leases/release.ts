import { formatIdentity, sameHolder } from "../agents/identity/identity.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { outsideLock, withSlowWork } from "../store/outside_lock.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/table.ts";
import { openThreadOrGlobal } from "../threads/catalog.ts";
import { appendMessage } from "../threads/messages.ts";
import { type Claimant, distinctLeases, type Hold, owns, sameLease } from "./lease.ts";
import { dropHold, lossesOf, readHolds, sweepHoldsOn, type Swept } from "./lease_store.ts";
import { isPathResource } from "./paths/name.ts";
import { currentName, holdsOn } from "./resource.ts";
import { describeHold, describeLoss } from "./wording.ts";

const NAMESAKE_HINT = "that is your name in another shell or pane: release it there, or use `muxbus thread break`";

/** Who gives back what. */
export type Releaser = Pick<Claimant, "holder" | "resources" | "inside">;

/** A hold that was given back. */
export interface Released {
  hold: Hold;
  at: number;
  /** A wrapper that runs under the lease keeps the resource until its command ends. */
  stillInUse: boolean;
}

/** Gives back bare claims, all or none. A lease that has ended is refused, which is how its holder learns of that. */
export function release(store: Store, releaser: Releaser, env: Env): Promise<Released[]> {
  return withSlowWork(store).transact(async (tx) => {
    const swept = await sweepHoldsOn(tx, releaser.resources, env);
    const mine = new Map<number, Hold>();
    let live = swept.holds;
    for (const resource of releaser.resources) {
      let hold = ownHold(swept.holds, releaser, resource);
      if (!hold && isPathResource(resource)) {
        live = await readHolds(tx, env);
        hold = await movedHold(tx, live, releaser, resource);
      }
      if (!hold) throw await notHeld(tx, swept, releaser, resource);
      mine.set(hold.id, hold);
    }
    return await endHolds(tx, [...mine.values()], live);
  });
}

/** Deletes `ending`, which are among the `live` holds, and writes each release where its claim was written. */
export async function endHolds(tx: Transaction, ending: Hold[], live: Hold[]): Promise<Released[]> {
  const remaining = new Map(live.map((hold) => [hold.id, hold]));
  const released: Released[] = [];
  for (const hold of ending) {
    dropHold(tx, hold);
    remaining.delete(hold.id);
    // A rule's hold writes nothing, so the release of the claim beside it is the last word in the log.
    const stillInUse = [...remaining.values()].some((other) => sameLease(other, hold) && !other.rule);
    const draft = { kind: "release", by: hold.holder, body: "", resource: hold.resource } as const;
    if (!stillInUse && !hold.rule) appendMessage(tx, await openThreadOrGlobal(tx, hold.thread), draft);
    released.push({ hold, at: tx.now, stillInUse });
  }
  return released;
}

function ownHold(holds: Hold[], releaser: Releaser, resource: string): Hold | undefined {
  const own = holdsOn(resource, holds).filter((hold) => owns(releaser, hold));
  if (own.some((hold) => hold.run)) {
    throw new BusError("inside_with", `${resource} is held by the \`thread with\` that runs this command`, {
      hint: "it is released when that command ends",
    });
  }
  return own[0];
}

/** A claimed file may have become a link since, and then every spelling of it leads to the link's target. */
async function movedHold(
  tx: Transaction,
  holds: Hold[],
  releaser: Releaser,
  resource: string,
): Promise<Hold | undefined> {
  const own = holds.filter((hold) => !hold.run && owns(releaser, hold));
  const names = await outsideLock(tx, "name", own.map((hold) => hold.resource), currentName);
  return own.find((hold) => names.get(hold.resource) === resource);
}

async function notHeld(tx: Transaction, swept: Swept, releaser: Releaser, resource: string): Promise<BusError> {
  const current = holdsOn(resource, swept.holds);
  const [loss] = await lossesOf(tx, resource, releaser.holder, swept.lost);
  const lost = loss ? `your lease ${describeLoss(loss)}, and ` : "";
  const holders = distinctLeases(current).map((hold) => describeHold(hold, tx.now)).join(", and by ");
  const wrapped = current.some((hold) => hold.run && sameHolder(releaser.holder, hold.holder));
  const namesake = current.some((hold) => hold.holder.name === releaser.holder.name);
  const state = holders ? `it is held by ${holders}` : "nobody holds it";
  return new BusError("not_held", `${resource} is not held by ${formatIdentity(releaser.holder)}: ${lost}${state}`, {
    hint: wrapped
      ? "a `thread with` releases its own lease when its command ends"
      : namesake
      ? NAMESAKE_HINT
      : undefined,
    details: { resource },
  });
}
