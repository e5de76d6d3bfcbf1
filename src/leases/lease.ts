import { answersTo, type Identity, sameHolder } from "../agents/identity/identity.ts";
import type { AliveCondition } from "../agents/identity/alive_condition.ts";
import type { Env } from "../platform/env.ts";
import type { ProcessRef } from "../platform/process/processes.ts";
import { overlaps } from "./resource.ts";

/** The variable that tells a command which `thread with` runs it is inside. */
export const INSIDE_VARIABLE: string = "MUXBUS_LEASE_INSIDE";

/** One `thread with`. Each is a holder of its own, whatever its name. */
export interface Wrapper {
  id: string;
  /** Absent where a process cannot be identified. */
  wrapper?: ProcessRef;
  /** Absent until the command has started. */
  command?: ProcessRef;
  /** Its wrapper renews its holds. */
  renews?: boolean;
}

/** One holder's lease on one resource. */
export interface Hold {
  /** What it is stored under. */
  id: number;
  resource: string;
  holder: Identity;
  why: string;
  /** Where its claim was written, and its release will be. */
  thread: string;
  /** The fencing token: the `seq` of the claim that granted it. A `with` under its owner's bare claim shares it. */
  token: number;
  /** How many holders it shares the resource among, itself included. */
  slots: number;
  /** Which of those it is, from 1. */
  slot: number;
  since: number;
  /** When it was last claimed or extended. */
  claimedAt: number;
  /** The length of its last claim, or 0 if it never lapses. */
  ttl: number;
  expiresAt?: number;
  /** Absent for a bare claim. */
  run?: Wrapper;
  /** A bare claim with one ends when its agent is proved gone. */
  tie?: AliveCondition;
}

/** Who wants what. */
export interface Claimant {
  holder: Identity;
  /** It takes all of them or none. */
  resources: string[];
  slots: number;
  /** It is a `thread with`. */
  wraps: boolean;
  /** The ids of the runs that it is inside. */
  inside: string[];
}

/** A claimant in the queue. */
export interface QueueEntry extends Claimant {
  /** Its number in order of arrival. */
  ticket: number;
  since: number;
  /** It lapses then, unless its waiter renews it. */
  expiresAt: number;
  waiter?: ProcessRef;
}

/** Every live hold, and every live place in order of arrival. */
export interface Leases {
  holds: Hold[];
  queue: QueueEntry[];
}

/** The ids of the `thread with` runs that this process is inside. */
export function enclosingWrappers(env: Env): string[] {
  return env[INSIDE_VARIABLE]?.split(" ").filter(Boolean) ?? [];
}

/** Whether a hold is the claimant's own: its bare claim, or the `with` that it runs inside under the same name. */
export function owns(claimant: Pick<Claimant, "holder" | "inside">, hold: Hold): boolean {
  if (!hold.run) return sameHolder(claimant.holder, hold.holder);
  return claimant.inside.includes(hold.run.id) && answersTo(claimant.holder, hold.holder.name);
}

/** Whether two holds are one grant: a bare claim, and a `with` that its holder runs under it. */
export function sameLease(a: Hold, b: Hold): boolean {
  return a.resource === b.resource && a.token === b.token;
}

/** One hold for each grant, in the order in which they were last claimed. */
export function distinctLeases(holds: Hold[]): Hold[] {
  const shown: Hold[] = [];
  for (const hold of holds.toSorted((a, b) => a.id - b.id)) {
    const index = shown.findIndex((other) => sameLease(other, hold));
    const first = shown[index];
    if (!first) shown.push(hold);
    else if (first.expiresAt) shown[index] = { ...first, expiresAt: Math.max(first.expiresAt, hold.expiresAt ?? 0) };
  }
  return shown.sort((a, b) => a.claimedAt - b.claimedAt);
}

/** The places that a hold on `resource` is in the way of, in order of arrival. */
export function waitingFor(resource: string, queue: QueueEntry[]): QueueEntry[] {
  return queue.filter((entry) => entry.resources.some((wanted) => overlaps(wanted, resource)));
}
