import { type Claimant, type Hold, holdsUp, type Leases } from "./lease.ts";
import type { Overlaps } from "./resource.ts";
import { type Blocked, blockedSteps, freeSlot } from "./rules.ts";

/** One wait of a cycle. Its hold is not released before the next wait of the cycle has ended. */
export interface Wait {
  waiter: Claimant;
  resource: string;
  hold: Hold;
}

/**
 * The shortest cycle of waits that a claimant would close by queueing, starting with its own. `ticket` is its queue
 * entry, if it has one. The expiry of a claim is no way out of a cycle, since a holder that waits still needs what it
 * has. A rule's hold with no call is one: it lasts from its last use, which waiting is not.
 *
 * The order of the queue adds no cycle: `decideClaim` lets a claimant pass the entries that wait for it.
 */
export function findDeadlock(
  { holds, queue, overlaps }: Leases,
  claimant: Claimant,
  ticket?: number,
): Wait[] | undefined {
  const keeps = (waiter: Claimant, hold: Hold): boolean => hold.rule?.calls.length !== 0 && holdsUp(waiter, hold);
  if (!holds.some((hold) => keeps(claimant, hold))) return undefined;
  const waiters = [claimant, ...queue.filter((entry) => entry.ticket !== ticket)];
  const waitersOf = new Map(holds.map((hold) => [hold, waiters.filter((waiter) => keeps(waiter, hold))]));
  const stuck = stuckSteps(waitersOf, overlaps);
  const paths = new Map<Claimant, Wait[]>([[claimant, []]]);
  for (const [waiter, path] of paths) {
    for (const { resource, holds: rivals } of stuck.get(waiter) ?? []) {
      for (const hold of rivals) {
        const longer = [...path, { waiter, resource, hold }];
        if (waitersOf.get(hold)!.includes(claimant)) return longer;
        for (const next of waitersOf.get(hold)!) if (!paths.has(next)) paths.set(next, longer);
      }
    }
  }
  return undefined;
}

/**
 * What each waiter still lacks once every holder that can finish has released. `waitersOf` has every live hold, with
 * the waiters that hold it up. A waiter that lacks nothing finishes too, and is left out.
 */
function stuckSteps(waitersOf: Map<Hold, Claimant[]>, overlaps: Overlaps | undefined): Map<Claimant, Blocked[]> {
  const holds = [...waitersOf.keys()];
  const waiters = new Set([...waitersOf.values()].flat());
  const stuck = new Map([...waiters].map((waiter) => [waiter, blockedSteps(waiter, holds, overlaps)]));
  const stays = (hold: Hold): boolean => waitersOf.get(hold)!.some((waiter) => stuck.has(waiter));
  for (let before = Infinity; stuck.size < before;) {
    before = stuck.size;
    for (const [waiter, steps] of stuck) {
      const left = steps.map((step) => ({ ...step, holds: step.holds.filter(stays) }))
        .filter((step) => !freeSlot(step.holds, step.slots));
      if (left.length > 0) stuck.set(waiter, left);
      else stuck.delete(waiter);
    }
  }
  return stuck;
}
