import { type Claimant, type Hold, type Leases, owns, type Place } from "./lease.ts";
import { overlaps } from "./resource.ts";

/** How a claimant gets one resource. */
export type Step =
  /** It becomes a new holder. */
  | { action: "grant"; resource: string; slot: number }
  /** It holds the resource already. */
  | { action: "keep"; resource: string; hold: Hold }
  /** It is a `with` under its own bare claim. */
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
  ahead: Place[];
}

interface Blocked {
  action: "wait";
  resource: string;
  holds: Hold[];
}

/** Decides a claim against the live leases. A claimant that is not in the queue stands at its end. */
export function decideClaim(
  { holds, places }: Leases,
  claimant: Claimant,
  ticket: number = Infinity,
): Granted | Refused {
  const waitsOn = new Map<Place, Set<Hold>>();
  for (const place of places.filter((earlier) => earlier.ticket < ticket)) {
    const steps = stepsFor(place, holds);
    const direct = steps.flatMap((step) => step.action === "wait" ? step.holds : []);
    const indirect = placesAhead(place, steps, waitsOn).flatMap((earlier) => [...waitsOn.get(earlier)!]);
    waitsOn.set(place, new Set([...direct, ...indirect]));
  }
  const steps = stepsFor(claimant, holds);
  const blocked = steps.find((step) => step.action === "wait") ??
    steps.find((step) => placesAhead(claimant, [step], waitsOn).length > 0);
  if (!blocked) return { granted: true, steps: steps as Step[] };
  return {
    granted: false,
    resource: blocked.resource,
    holds: blocked.action === "wait" ? blocked.holds : [],
    ahead: placesAhead(claimant, [blocked], waitsOn),
  };
}

/**
 * The earlier places that want something the claimant does not hold yet. One that is itself waiting for the claimant,
 * however indirectly, does not count: standing behind it would be a deadlock.
 */
function placesAhead(claimant: Claimant, steps: (Step | Blocked)[], waitsOn: Map<Place, Set<Hold>>): Place[] {
  const needed = steps.filter((step) => step.action !== "keep").map((step) => step.resource);
  return [...waitsOn].filter(([place, holds]) =>
    place.resources.some((wanted) => needed.some((resource) => overlaps(resource, wanted))) &&
    ![...holds].some((hold) => owns(claimant, hold))
  ).map(([place]) => place);
}

function stepsFor(claimant: Claimant, holds: Hold[]): (Step | Blocked)[] {
  return claimant.resources.map((resource): Step | Blocked => {
    const own = holds.filter((hold) => hold.resource === resource && owns(claimant, hold));
    const hold = own.find((candidate) => candidate.run) ?? own[0];
    if (hold && (hold.run || !claimant.wraps)) return { action: "keep", resource, hold };
    const rivals = holds.filter((other) => !owns(claimant, other) && overlaps(other.resource, resource));
    if (hold) {
      const running = rivals.filter((other) => other.resource !== resource || other.slot === hold.slot);
      return running.length > 0 ? { action: "wait", resource, holds: running } : { action: "nest", resource, hold };
    }
    const slot = freeSlot(rivals, claimant.slots);
    return slot ? { action: "grant", resource, slot } : { action: "wait", resource, holds: rivals };
  });
}

/** Where holders disagree on the number of slots, the smallest counts, so that nobody shares more than it agreed to. */
function freeSlot(rivals: Hold[], slots: number): number | undefined {
  const taken = new Set(rivals.map((hold) => hold.slot));
  if (taken.size >= Math.min(slots, ...rivals.map((hold) => hold.slots))) return undefined;
  let slot = 1;
  while (taken.has(slot)) slot++;
  return slot;
}

/** A hold after its holder claims it again. With no `ttl` it gets the length it had; a `with` only ever gets longer. */
export function extendHold(hold: Hold, claim: { ttl?: number; why?: string }, now: number): Hold {
  const ttl = (hold.run ? claim.ttl || undefined : claim.ttl) ?? hold.ttl;
  const expiresAt = ttl > 0 ? Math.max(now + ttl, hold.run ? hold.expiresAt ?? 0 : 0) : undefined;
  return { ...hold, why: claim.why || hold.why, claimedAt: now, ttl, expiresAt };
}
