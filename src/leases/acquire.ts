import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { MAX_BODY, withinLimit } from "../platform/limits.ts";
import { processRef } from "../platform/process/processes.ts";
import { type SlowWorkStore, withSlowWork } from "../store/outside_lock.ts";
import type { Store } from "../store/store.ts";
import type { Topic } from "../store/table.ts";
import { threadToWrite } from "../threads/destination.ts";
import { ringFor } from "./bells.ts";
import { findDeadlock, type Wait } from "./deadlock.ts";
import { markGone } from "./gone.ts";
import { checkReasons, type Claim, recordGrant } from "./grant.ts";
import { indexedUpTo, newestHoldId } from "./hold_index.ts";
import { indexOlderHolds } from "./index_upkeep.ts";
import { type Hold, holdsUp, type QueueEntry } from "./lease.ts";
import { dropQueueEntry, saveQueueEntry } from "./lease_store.ts";
import { readLeasesNear, sweepLeasesNear } from "./nearby.ts";
import { withdrawFreeNotices } from "./notices/wants.ts";
import { type Obstacle, obstacleOf, stillStanding } from "./obstacle.ts";
import { isPathResource } from "./paths/name.ts";
import { ResolvedPaths } from "./paths/resolved.ts";
import { decideClaim, type Refused } from "./rules.ts";
import { claimError, deadlockError } from "./wording.ts";

/** How long a queue entry lasts unless its waiter renews it. */
export const QUEUE_ENTRY_TTL_MS: number = 15_000;

const RENEW_ENTRY_MS = QUEUE_ENTRY_TTL_MS / 3;
// Nothing rings when a holder or a waiter dies.
const DEATH_CHECK_MS = 500;
const OVERDUE_CHECK_MS = 100;

/** How to wait for a claim. */
export interface AcquireOptions {
  env: Env;
  /** How long to queue; 0 refuses at once. */
  waitMs: number;
  /** The process that waits, whose death frees its queue entry at once. */
  pid?: number;
  signal?: AbortSignal;
  /** Called once, when the claim has joined the queue. */
  onQueued?: (refused: Refused) => void;
}

/** The result of one attempt at a claim. A claim that would close a `cycle` of waiters has no queue entry. */
export type Attempt = { granted: true; holds: Hold[] } | Refused & { entry?: QueueEntry; cycle?: Wait[] };

/** Takes the resources, queueing if allowed. Throws `held`, `deadlock`, `wait_expired` or the abort's reason. */
export async function acquire(store: Store, claim: Claim, options: AcquireOptions): Promise<Hold[]> {
  withinLimit("--why", claim.why, MAX_BODY);
  checkReasons(claim.resources.map(() => claim.why));
  const { env, pid, signal } = options;
  // No grant is committed after an abort. Dropping the queue entry needs the store itself.
  const cancellable = signal ? store.withSignal(signal) : store;
  const first = await attemptClaim(cancellable, claim, { env, pid, queue: options.waitMs > 0 });
  if (first.granted) return first.holds;
  if (first.cycle && options.waitMs > 0) throw deadlockError(first.cycle);
  if (!first.entry) throw claimError(await shown(store, first, env), claim.holder, 0, store.now());
  try {
    options.onQueued?.(await shown(store, first, env));
    return await waitInQueue({ store: cancellable, claim, options, entry: first.entry, refused: first });
  } catch (error) {
    // If this fails too, the entry lapses by itself.
    await store.transact((tx) => dropQueueEntry(tx, first.entry!)).catch(() => {});
    throw error;
  }
}

/** How to make one attempt at a claim. */
export interface AttemptOptions {
  env: Env;
  pid?: number;
  queue: boolean;
  /** The claim's queue entry, if it has one. */
  entry?: QueueEntry;
}

/** One commit: grants the claim, or else makes or renews its queue entry if `queue` says so. */
export async function attemptClaim(store: Store, claim: Claim, options: AttemptOptions): Promise<Attempt> {
  const view = withSlowWork(store);
  if (claim.resources.some(isPathResource)) {
    // A read that resolves the paths spares the transaction a round or two of leaving the lock for them.
    const isIndexed = await view.read(async (reader) => {
      await readLeasesNear(reader, claim.resources, options.env);
      return indexedUpTo(reader) === newestHoldId(reader);
    });
    if (!isIndexed) await indexOlderHolds(store);
  }
  return await commitAttempt(view, claim, options);
}

function commitAttempt(store: SlowWorkStore, claim: Claim, options: AttemptOptions): Promise<Attempt> {
  const { env, pid, queue, entry: old } = options;
  return store.transact(async (tx): Promise<Attempt> => {
    const leases = await sweepLeasesNear(tx, claim.resources, env);
    const decision = decideClaim(leases, claim, old?.ticket);
    if (decision.granted) {
      if (old) dropQueueEntry(tx, old);
      const holds = await recordGrant(tx, claim, decision.steps, leases);
      await withdrawFreeNotices(tx, holds, env);
      return { granted: true, holds };
    }
    // Also at each renewal: a grant to somebody who is waiting for something else can close a cycle too.
    const cycle = findDeadlock(leases, claim, old?.ticket);
    if (cycle && old) dropQueueEntry(tx, old);
    if (cycle) return { ...decision, cycle };
    if (!queue) return decision;
    // A thread that cannot be written to should be refused now, not after the wait.
    if (!old) await threadToWrite(tx, claim.destination);
    const { holder, resources, slots, wraps, inside } = claim;
    const arrival = old ?? { ticket: tx.next("ticket"), since: tx.now, waiter: pid ? processRef(pid, env) : undefined };
    // A waiter whose entry lapsed while it was suspended keeps its ticket, and so its turn.
    const entry = { ...arrival, holder, resources, slots, wraps, inside, expiresAt: tx.now + QUEUE_ENTRY_TTL_MS };
    saveQueueEntry(tx, entry, { quiet: old !== undefined });
    // A holder that begins to wait can let another waiter pass those who wait for that holder.
    if (!old && leases.holds.some((hold) => holdsUp(claim, hold))) {
      ringFor(tx, leases.queue.flatMap(({ resources }) => resources));
    }
    return { ...decision, entry };
  });
}

/** A refusal that says which of its holders are gone. */
async function shown<T extends Refused>(store: Store, refused: T, env: Env): Promise<T> {
  return { ...refused, holds: await store.read((reader) => markGone(reader, refused.holds, env)) };
}

/** A claim in the queue, with what it knew at its last look. */
interface Waiter {
  store: Store;
  claim: Claim;
  options: AcquireOptions;
  entry: QueueEntry;
  refused: Refused;
  obstacle?: Obstacle;
  /** The paths that deciding the claim had to resolve, as the next decision probably will. */
  paths?: string[];
}

async function waitInQueue(waiter: Waiter): Promise<Hold[]> {
  const { store, claim, options: { env, waitMs, signal } } = waiter;
  const deadline = performance.now() + waitMs;
  let { bell } = obstacleOf(waiter.refused, { slots: claim.slots, lastTicket: waiter.entry.ticket });
  let listener = store.listen(bell);
  try {
    while (true) {
      signal?.throwIfAborted();
      // The last look decides the claim again, so that the refusal names the present holders.
      if (performance.now() >= deadline) waiter.obstacle = undefined;
      try {
        const holds = await look(waiter, bell);
        if (holds) return holds;
      } catch (error) {
        if (!hasCode(error, "store_busy") || performance.now() >= deadline) throw error;
      }
      const { refused, obstacle } = waiter;
      const left = deadline - performance.now();
      if (left <= 0) throw claimError(await shown(store, refused, env), claim.holder, waitMs, store.now());
      if (obstacle && obstacle.bell !== bell) {
        // The new bell may have rung already, so the next look comes at once.
        listener.close();
        listener = store.listen(bell = obstacle.bell);
      } else await listener.next(Math.min(left, untilNextLook(obstacle, store.now())), signal);
    }
  } finally {
    listener.close();
  }
}

/** Returns the holds if the waiter's turn has come, and else brings the waiter up to date. `bell` is the one it hears. */
async function look(waiter: Waiter, bell: Topic): Promise<Hold[] | undefined> {
  const { store, claim, options: { env }, entry, refused, obstacle } = waiter;
  const renewalDue = Math.abs(entry.expiresAt - QUEUE_ENTRY_TTL_MS - store.now()) >= RENEW_ENTRY_MS;
  // With nothing else in its way, the end of the obstacle is reason enough to take the lock.
  const isNext = refused.ahead.length === 0 && refused.holds.length === obstacle?.holds.length;
  const view = withSlowWork(store);
  // Reading takes no lock, so a crowd of waiters does not hold up the one whose turn it is.
  const seen = await view.read(async (reader) => {
    waiter.obstacle = obstacle && !renewalDue ? await stillStanding(reader, obstacle, env) : undefined;
    if (waiter.obstacle) return undefined;
    const lastTicket = reader.counter("ticket");
    if (isNext) {
      await new ResolvedPaths(reader).add(waiter.paths ?? claim.resources);
      return { lastTicket };
    }
    const leases = await readLeasesNear(reader, claim.resources, env);
    waiter.paths = leases.paths.resources;
    return { lastTicket, decision: decideClaim(leases, claim, entry.ticket) };
  });
  if (!seen) return undefined;
  const attempt: Attempt = seen.decision?.granted === false && !renewalDue
    ? seen.decision
    : await commitAttempt(view, claim, { env, queue: true, entry });
  if (attempt.granted) return attempt.holds;
  if (attempt.cycle) throw deadlockError(attempt.cycle);
  waiter.refused = attempt;
  waiter.entry = attempt.entry ?? entry;
  waiter.obstacle = obstacleOf(attempt, { slots: claim.slots, lastTicket: seen.lastTicket, current: bell });
  return undefined;
}

/** How long a waiter may rest if no bell rings. The doorbell's slow check finds what an earlier release has freed. */
function untilNextLook(obstacle: Obstacle | undefined, now: number): number {
  const watched = obstacle?.entry ? [obstacle.entry] : obstacle?.holds ?? [];
  // A hold whose renewal is awaited is past its expiry, and must not make the waiter spin.
  const expiries = watched.map(({ expiresAt = Infinity }) => expiresAt > now ? expiresAt - now : OVERDUE_CHECK_MS);
  const canDie = !obstacle || obstacle.entry || obstacle.holds.some(({ run, tie }) => run || tie);
  return Math.min(canDie ? DEATH_CHECK_MS : Infinity, ...expiries);
}
