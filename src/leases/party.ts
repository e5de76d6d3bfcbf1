import type { Identity } from "../agents/identity/identity.ts";
import type { Hold, Leases } from "./lease.ts";
import { type Editor, isOwn } from "./paths/guard.ts";
import { holdsOn } from "./resource.ts";
import { decideClaim, type Granted, type Refused } from "./rules.ts";

const NOBODY: Identity = { name: "", job: "", run: "", pid: "" };

/** An agent as its hooks know it. It has at least one holder. */
export interface Party extends Editor {
  /** The id of its record, and the ids that the record had before. */
  ids: string[];
}

/** Whether a hold is the party's. A rule's hold goes by the record, since two agents may pass for one holder. */
export function belongsTo(party: Party, hold: Hold): boolean {
  return hold.rule ? party.ids.includes(hold.rule.agent) : isOwn(party, hold);
}

/** Decides a party's claim on one resource. Any hold of its own on that resource is enough. */
export function decideFor(
  leases: Leases,
  party: Party,
  { resource, slots }: { resource: string; slots: number },
): Granted | Refused {
  const hold = holdsOn(resource, leases.holds).find((each) => belongsTo(party, each));
  if (hold) return { granted: true, steps: [{ action: "keep", resource, hold }] };
  const claim = { resources: [resource], slots, wraps: false, inside: party.inside };
  const decision = decideClaim(leases, { ...claim, holder: party.holders[0]! });
  const isNamesakes = decision.granted && decision.steps[0]!.action !== "grant";
  return isNamesakes ? decideClaim(leases, { ...claim, holder: NOBODY }) : decision;
}
