import { type Claimant, type Hold, holdsUp, type Leases, owns, type QueueEntry } from "./lease.ts";
import { isPathResource } from "./paths/name.ts";
import { holdsOn, type Overlaps, overlaps as overlapsOnDisk, sameResource } from "./resource.ts";

/** How a claimant gets one resource. */
export type Step =
  /** The claimant becomes a new holder. */
  | { action: "grant"; resource: string; slot: number }
  /** The claimant holds the resource already. */
  | { action: "keep"; resource: string; hold: Hold }
  /** The claimant is a wrapper under its own bare claim. */
  | { action: "nest"; resource: string; hold: Hold };

/** A claim that can be had now. */
export interface Granted {
  granted: true;
  steps: Step[];
}

/** A claim that cannot be had now, and what is in its way. */
export interface Refused {
  granted: false;
  /** The first resource that it cannot have. */
  resource: string;
  holds: Hold[];
  /** Those who came earlier, and go first. */
  ahead: QueueEntry[];
}

/** A resource that holders keep a claimant from. */
export interface Blocked {
  action: "wait";
  resource: string;
  holds: Hold[];
  /** Among how many holders the claimant would share it. */
  slots: number;
}

type Entrant = Claimant & { ticket: number };

/**
 * Decides a claim against the live leases. A claimant that is not in the queue stands at its end. The first row that
 * fits a resource decides it, and the claim is granted only if none of its resources has to wait.
 *
 * | The claimant…                                          | Step  |
 * |--------------------------------------------------------|-------|
 * | holds it already, and is not a new wrapper             | keep  |
 * | stands behind a queue entry that wants it              | wait  |
 * | is a new wrapper under its own bare claim, and alone   | nest  |
 * | finds a free slot among the holders that overlap it    | grant |
 * | otherwise                                              | wait  |
 */
export function decideClaim(
  { holds, queue, overlaps = overlapsOnDisk }: Leases,
  claimant: Claimant,
  ticket: number = Infinity,
): Granted | Refused {
  const self: Entrant = { ...claimant, ticket };
  const entrants = [...queue.filter((entry) => entry.ticket !== ticket), self].sort((a, b) => a.ticket - b.ticket);
  const waitingForIt = waitersOn(self, entrants, holds, overlaps);
  const earlier = queue.filter((entry) => entry.ticket < ticket && !waitingForIt.has(entry));
  const steps = stepsFor(claimant, holds, overlaps);
  const blocked = steps.find((step) => step.action === "wait") ??
    steps.find((step) => wanting(earlier, [step], overlaps).length > 0);
  if (!blocked) return { granted: true, steps: steps as Step[] };
  return {
    granted: false,
    resource: blocked.resource,
    holds: blocked.action === "wait" ? blocked.holds : [],
    ahead: wanting(earlier, [blocked], overlaps),
  };
}

/**
 * The claimants that wait for `target`: for one of its holds, or for or behind another claimant that waits for it.
 * `target` may pass them in the queue, since waiting for them would be a deadlock. `entrants` are in order of arrival.
 */
function waitersOn(target: Entrant, entrants: Entrant[], holds: Hold[], overlaps: Overlaps): Set<Entrant> {
  if (!holds.some((hold) => holdsUp(target, hold))) return new Set();
  const steps = new Map(entrants.map((entrant) => [entrant, stepsFor(entrant, holds, overlaps)]));
  const blockedBy = (waiter: Entrant, owner: Entrant): boolean =>
    steps.get(waiter)!.some((step) => step.action === "wait" && step.holds.some((hold) => holdsUp(owner, hold)));
  const waiters = new Map(entrants.map((owner) => [owner, entrants.filter((waiter) => blockedBy(waiter, owner))]));
  const closure = (start: Entrant): Set<Entrant> => {
    const found = new Set(waiters.get(start));
    for (const member of found) for (const waiter of waiters.get(member)!) found.add(waiter);
    return found;
  };
  for (const [index, entrant] of entrants.slice(0, entrants.indexOf(target)).entries()) {
    const waitingForIt = closure(entrant);
    const earlier = entrants.slice(0, index).filter((other) => !waitingForIt.has(other));
    for (const ahead of wanting(earlier, steps.get(entrant)!, overlaps)) waiters.get(ahead)!.push(entrant);
  }
  return closure(target);
}

/** Those of `others` who want something that `steps` have yet to take. */
function wanting<T extends Claimant>(others: T[], steps: (Step | Blocked)[], overlaps: Overlaps): T[] {
  const needed = steps.filter((step) => step.action !== "keep").map((step) => step.resource);
  return others.filter((other) => other.resources.some((wanted) => needed.some((each) => overlaps(each, wanted))));
}

/** The resources that `holds` keep a claimant from, whoever else waits for them. */
export function blockedSteps(claimant: Claimant, holds: Hold[], overlaps: Overlaps = overlapsOnDisk): Blocked[] {
  return stepsFor(claimant, holds, overlaps).filter((step) => step.action === "wait");
}

function stepsFor(claimant: Claimant, holds: Hold[], overlaps: Overlaps): (Step | Blocked)[] {
  return claimant.resources.map((resource): Step | Blocked => {
    const own = holdsOn(resource, holds).filter((hold) => owns(claimant, hold));
    const hold = own.find((candidate) => candidate.run) ?? own[0];
    if (hold && (hold.run || !claimant.wraps)) return { action: "keep", resource, hold };
    const rivals = holds.filter((other) => !owns(claimant, other) && overlaps(other.resource, resource));
    if (hold) {
      const running = rivals.filter((other) => !sameResource(other.resource, resource) || other.slot === hold.slot);
      return running.length > 0
        ? { action: "wait", resource, holds: running, slots: 1 }
        : { action: "nest", resource, hold };
    }
    const slot = freeSlot(rivals, claimant.slots);
    return slot
      ? { action: "grant", resource, slot }
      : { action: "wait", resource, holds: rivals, slots: claimant.slots };
  });
}

/** The lowest free slot. Of the numbers of slots the smallest counts, so that nobody shares more than it agreed to. */
export function freeSlot(rivals: Hold[], slots: number): number | undefined {
  const taken = new Set(rivals.map((hold) => hold.slot));
  // An earlier release gave each spelling of a name its own slots.
  const holders = new Set(rivals.map(({ slot, resource }) => isPathResource(resource) ? slot : `${slot} ${resource}`));
  if (holders.size >= Math.min(slots, ...rivals.map((hold) => hold.slots))) return undefined;
  let slot = 1;
  while (taken.has(slot)) slot++;
  return slot;
}

/** A hold after its holder claims it again. With no `ttl` it gets the length it had; a wrapper's only gets longer. */
export function extendHold(hold: Hold, claim: { ttl?: number; why?: string }, now: number): Hold {
  const ttl = (hold.run ? claim.ttl || undefined : claim.ttl) ?? hold.ttl;
  const expiresAt = ttl > 0 ? Math.max(now + ttl, hold.run ? hold.expiresAt ?? 0 : 0) : undefined;
  return { ...hold, why: claim.why || hold.why, claimedAt: now, ttl, expiresAt };
}
