import { answersTo, type Identity, sameHolder } from "../agents/identity/identity.ts";
import type { AliveCondition } from "../agents/identity/alive_condition.ts";
import type { Env } from "../platform/env.ts";
import type { ProcessRef } from "../platform/process/processes.ts";
import { type Overlaps, rememberingOverlaps } from "./resource.ts";

/** The variable that gives a command the ids of the wrappers that it runs inside. */
export const INSIDE_VARIABLE: string = "MUXBUS_LEASE_INSIDE";

/** A `thread with` process. Each wrapper is a holder of its own, whatever its name. */
export interface Wrapper {
  id: string;
  /** The wrapper's own process. Absent where a process cannot be identified. */
  wrapper?: ProcessRef;
  /** Absent until the command has started. */
  command?: ProcessRef;
  /** The wrapper renews its holds. */
  renews?: boolean;
}

/**
 * One holder's lease on one resource, as it is stored. A *bare* claim is one by `thread claim`, with no wrapper. A
 * wrapper that runs under its holder's bare claim adds a second hold to the same lease.
 */
export interface Hold {
  /** What it is stored under. */
  id: number;
  resource: string;
  holder: Identity;
  why: string;
  /** Where its claim was written, and its release will be. */
  thread: string;
  /** The fencing token: the `seq` of the claim that granted it. The two holds of one lease share it. */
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
  /** The wrapper that holds it. Absent for a bare claim. */
  run?: Wrapper;
  /** Set by `--while-alive`: the lease ends when these signs prove its agent gone. */
  tie?: AliveCondition;
  /** The same signs for a claim with neither a tie nor a TTL. They end nothing, and only show that its agent is gone. */
  signs?: AliveCondition;
  /** Never stored: `markGone` sets it. */
  gone?: boolean;
  /** Set if a rule took it. It has no `expiresAt` while it has calls. */
  rule?: {
    /** The id of the agent's record. */
    agent: string;
    /** The calls whose end has not been seen. */
    calls: RuleCall[];
    /** When it lapses once they have ended, or 0 for at once. */
    keptUntil: number;
  };
}

/** A hold that a rule took. */
export type RuleHold = Hold & Required<Pick<Hold, "rule">>;

/** A tool call that runs under a rule's hold. */
export interface RuleCall {
  id: string;
  /** The subagent that made it, or "". */
  owner: string;
  /** The id of its turn, where the program gives one. */
  turn?: string;
  /** The journal position of its agent's record when it began. */
  position: number;
  ttl: number;
  /** The hold lasts `ttl` beyond this call. */
  lingers: boolean;
}

/** Who wants what. */
export interface Claimant {
  holder: Identity;
  /** It takes all of them or none. */
  resources: string[];
  slots: number;
  /** The claimant is a wrapper. */
  wraps: boolean;
  /** The ids of the wrappers that the claimant runs inside. */
  inside: string[];
}

/** A claimant in the queue. */
export interface QueueEntry extends Claimant {
  /** Its number in order of arrival. */
  ticket: number;
  since: number;
  /** The entry lapses at this time, unless its waiter renews it. */
  expiresAt: number;
  waiter?: ProcessRef;
}

/** Live holds, and live queue entries in order of arrival. */
export interface Leases {
  holds: Hold[];
  queue: QueueEntry[];
  /** Compares their resources. Absent, each comparison of files looks at the disk. */
  overlaps?: Overlaps;
}

// A view asks of one reading of the queue for each of its leases.
const overlapsByQueue = new WeakMap<QueueEntry[], Overlaps>();

/** The ids of the wrappers that a process with these variables runs inside. */
export function enclosingWrappers(env: Env): string[] {
  return env[INSIDE_VARIABLE]?.split(" ").filter(Boolean) ?? [];
}

/** Whether a hold is the claimant's own: its bare claim, or that of a wrapper that it runs inside under the same name. */
export function owns(claimant: Pick<Claimant, "holder" | "inside">, hold: Hold): boolean {
  if (!hold.run) return sameHolder(claimant.holder, hold.holder);
  return claimant.inside.includes(hold.run.id) && answersTo(claimant.holder, hold.holder.name);
}

/** Whether a hold stays for as long as the claimant waits: its bare claim, or that of any wrapper around it. */
export function holdsUp(claimant: Pick<Claimant, "holder" | "inside">, hold: Hold): boolean {
  return hold.run ? claimant.inside.includes(hold.run.id) : sameHolder(claimant.holder, hold.holder);
}

/** Whether two holds are one lease: a bare claim, and a wrapper that its holder runs under it. */
export function sameLease(a: Hold, b: Hold): boolean {
  return a.resource === b.resource && a.token === b.token;
}

/** One hold for each lease, in the order in which they were last claimed. */
export function distinctLeases(holds: Hold[]): Hold[] {
  const shown = new Map<string, Hold>();
  for (const hold of holds.toSorted((a, b) => a.id - b.id)) {
    const lease = `${hold.token} ${hold.resource}`;
    const first = shown.get(lease);
    if (!first) shown.set(lease, hold);
    else if (first.expiresAt) shown.set(lease, { ...first, expiresAt: Math.max(first.expiresAt, hold.expiresAt ?? 0) });
  }
  return [...shown.values()].sort((a, b) => a.claimedAt - b.claimedAt);
}

/** The queue entries that wait for `resource` or for one that overlaps it, in order of arrival. */
export function waitingFor(resource: string, queue: QueueEntry[]): QueueEntry[] {
  const overlaps = overlapsByQueue.get(queue) ?? rememberingOverlaps();
  overlapsByQueue.set(queue, overlaps);
  return queue.filter((entry) => entry.resources.some((wanted) => overlaps(wanted, resource)));
}
