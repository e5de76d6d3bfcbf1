import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { MAX_BODY, withinLimit } from "../platform/limits.ts";
import { processRef } from "../platform/process/processes.ts";
import type { Listener } from "../store/doorbell.ts";
import type { Store } from "../store/store.ts";
import { threadToWrite } from "../threads/destination.ts";
import { findDeadlock, type Wait } from "./deadlock.ts";
import { markGone } from "./gone.ts";
import { type Claim, recordGrant } from "./grant.ts";
import type { Hold, QueueEntry } from "./lease.ts";
import { dropQueueEntry, readLeases, saveQueueEntry, sweepLeases } from "./lease_store.ts";
import { withdrawFreeNotices } from "./notices/wants.ts";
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
  const { env, pid, signal } = options;
  // No grant is committed after an abort. Dropping the queue entry needs the store itself.
  const cancellable = signal ? store.withSignal(signal) : store;
  const first = await attemptClaim(cancellable, claim, { env, pid, queue: options.waitMs > 0 });
  if (first.granted) return first.holds;
  if (first.cycle && options.waitMs > 0) throw deadlockError(first.cycle);
  if (!first.entry) throw claimError(await shown(store, first, env), claim.holder, 0, store.now());
  const listener = store.listen("leases");
  try {
    options.onQueued?.(await shown(store, first, env));
    return await waitInQueue({ store: cancellable, claim, options, listener }, first.entry, first);
  } catch (error) {
    // If this fails too, the entry lapses by itself.
    await store.transact((tx) => dropQueueEntry(tx, first.entry!.ticket)).catch(() => {});
    throw error;
  } finally {
    listener.close();
  }
}

/** One transaction: grants the claim, or else makes or renews its queue entry if `queue` says so. */
export function attemptClaim(
  store: Store,
  claim: Claim,
  { env, pid, queue, entry: old }: { env: Env; pid?: number; queue: boolean; entry?: QueueEntry },
): Promise<Attempt> {
  return store.transact(async (tx): Promise<Attempt> => {
    const leases = await sweepLeases(tx, env);
    const decision = decideClaim(leases, claim, old?.ticket);
    if (decision.granted) {
      if (old) dropQueueEntry(tx, old.ticket);
      const holds = await recordGrant(tx, claim, decision.steps, leases.overdue);
      await withdrawFreeNotices(tx, leases, holds);
      return { granted: true, holds };
    }
    // Also at each renewal: a grant to somebody who is waiting for something else can close a cycle too.
    const cycle = findDeadlock(leases, claim, old?.ticket);
    if (cycle && old) dropQueueEntry(tx, old.ticket);
    if (cycle) return { ...decision, cycle };
    if (!queue) return decision;
    // A thread that cannot be written to should be refused now, not after the wait.
    if (!old) await threadToWrite(tx, claim.destination);
    const { holder, resources, slots, wraps, inside } = claim;
    const arrival = old ?? { ticket: tx.next("ticket"), since: tx.now, waiter: pid ? processRef(pid, env) : undefined };
    // A waiter whose entry lapsed while it was suspended keeps its ticket, and so its turn.
    const entry = { ...arrival, holder, resources, slots, wraps, inside, expiresAt: tx.now + QUEUE_ENTRY_TTL_MS };
    saveQueueEntry(tx, entry, { quiet: old !== undefined });
    return { ...decision, entry };
  });
}

/** A refusal that says which of its holders are gone. */
async function shown<T extends Refused>(store: Store, refused: T, env: Env): Promise<T> {
  return { ...refused, holds: await store.read((reader) => markGone(reader, refused.holds, env)) };
}

interface Waiter {
  store: Store;
  claim: Claim;
  options: AcquireOptions;
  listener: Listener;
}

async function waitInQueue(
  { store, claim, options, listener }: Waiter,
  entry: QueueEntry,
  refused: Refused,
): Promise<Hold[]> {
  const { env, waitMs, signal } = options;
  const deadline = performance.now() + waitMs;
  while (true) {
    signal?.throwIfAborted();
    try {
      // Reading takes no lock, so a crowd of waiters does not hold up the one whose turn it is.
      const seen = await store.read(async (reader) => decideClaim(await readLeases(reader, env), claim, entry.ticket));
      const renewalDue = Math.abs(entry.expiresAt - QUEUE_ENTRY_TTL_MS - store.now()) >= RENEW_ENTRY_MS;
      const attempt: Attempt = seen.granted || renewalDue
        ? await attemptClaim(store, claim, { env, queue: true, entry })
        : seen;
      if (attempt.granted) return attempt.holds;
      if (attempt.cycle) throw deadlockError(attempt.cycle);
      [refused, entry] = [attempt, attempt.entry ?? entry];
    } catch (error) {
      if (!hasCode(error, "store_busy") || performance.now() >= deadline) throw error;
    }
    const left = deadline - performance.now();
    if (left <= 0) throw claimError(await shown(store, refused, env), claim.holder, waitMs, store.now());
    const expiries = [...refused.holds, ...refused.ahead].map(({ expiresAt = Infinity }) => expiresAt - store.now());
    // A hold whose renewal is awaited is past its expiry, and must not make this loop spin.
    await listener.next(
      Math.min(left, DEATH_CHECK_MS, ...expiries.map((ms) => ms > 0 ? ms : OVERDUE_CHECK_MS)),
      signal,
    );
  }
}
