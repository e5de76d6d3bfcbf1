import { fingerprint } from "../platform/fingerprint.ts";
import type { Topic, Transaction } from "../store/table.ts";
import { resourceKey } from "./resource.ts";

// Each has a count in the store's head, which every commit rewrites.
const BELLS = 16;

/** The doorbell for the end or the change of a hold on `resource`, or of a queue entry for it. */
export function bellOf(resource: string): Topic {
  // Folded again, so that machines whose file systems differ ring the same bell.
  return `leases-${fingerprint(resourceKey(resource.toUpperCase())) % BELLS}`;
}

/** Wakes those who wait behind a hold or a queue entry on one of `resources`. */
export function ringFor(tx: Transaction, resources: string[]): void {
  if (tx.counter("ticket") === 0) return;
  for (const resource of resources) tx.ring(bellOf(resource));
}
