import { BusError, describeError } from "../../platform/errors.ts";
import { type Foreground, startForeground } from "../../platform/process/foreground.ts";
import { stopProcesses, treeOf } from "../../platform/process/process_tree.ts";
import { processRef } from "../../platform/process/processes.ts";
import { sleep } from "../../platform/timers.ts";
import type { Store } from "../../store/store.ts";
import { acquire, type AcquireOptions } from "../acquire.ts";
import type { Claim } from "../grant.ts";
import { type Hold, INSIDE_VARIABLE } from "../lease.ts";
import { LeaseKeeper, type Lost } from "./lease_keeper.ts";

const CHECK_EVERY_MS = 500;
const RETRY_MS = 50;
const RENEW_AT_LEAST_EVERY_MS = 60_000;
// The resource may be somebody else's already, so a command that has lost it gets little time to tidy up.
const STOP_GRACE_MS = 2000;

/** How to run a command under a lease. */
export interface WithOptions extends AcquireOptions {
  command: string[];
  /** The variables that keep the command on this bus. */
  variables?: Record<string, string>;
  /** Keep the lease alive while the command runs, and stop the command if it is lost all the same. */
  renew?: boolean;
  /** The lease is granted, and the command starts next. */
  onHolding(holds: Hold[]): void;
  /** Something has gone wrong with the lease. */
  onWarning(text: string): void;
}

/**
 * Takes a lease, runs a command, and releases the lease once the command has ended. Returns the command's status. With
 * `renew`, throws `lease_lost` instead if the lease did not last.
 */
export async function withLease(store: Store, claim: Claim, options: WithOptions): Promise<number> {
  const { env, pid, signal } = options;
  const wrapper = { id: crypto.randomUUID(), wrapper: pid ? processRef(pid, env) : undefined, renews: options.renew };
  const holds = await acquire(store, { ...claim, wraps: true, wrapper }, options);
  const keeper = new LeaseKeeper(store, env, holds.filter((hold) => hold.run?.id === wrapper.id));
  let status: number;
  let stoppedFor: Lost | undefined;
  let lost: Lost[];
  try {
    signal?.throwIfAborted();
    options.onHolding(holds);
    const variables = { ...options.variables, ...variablesFor(holds, [...claim.inside, wrapper.id]) };
    const command = startForeground(options.command, variables, { env });
    const ended = new AbortController();
    const watching = watch(keeper, command, { ...options, id: wrapper.id }, ended.signal);
    if (options.renew) keepRenewed(keeper, claim.ttl ?? 0, ended.signal);
    status = await command.status;
    ended.abort();
    stoppedFor = await watching;
  } finally {
    lost = await keeper.release().catch((error: unknown) => {
      options.onWarning(`could not release: ${describeError(error)}`);
      return [];
    });
  }
  if (stoppedFor) throw new BusError("lease_lost", `${stoppedFor.text}, so the command was stopped`);
  if (options.renew && lost[0]) {
    throw new BusError("lease_lost", `${lost[0].text}, before the command ended with ${status}`);
  }
  for (const { ending, text } of lost) {
    const advice = ending.how === "lapsed" ? "; give it a longer --ttl, or --renew" : "";
    options.onWarning(`could not release: ${text}, before the command ended${advice}`);
  }
  return status;
}

function variablesFor(holds: Hold[], inside: string[]): Record<string, string> {
  const slots = holds.map((hold) => hold.slot);
  return {
    [INSIDE_VARIABLE]: inside.join(" "),
    MUXBUS_LEASE_TOKEN: String(holds[0]!.token),
    MUXBUS_LEASE_SLOT: new Set(slots).size === 1 ? String(slots[0]) : slots.join(" "),
  };
}

/** Renews until the command has ended. It runs beside `watch`, so that a stalled renewal hides no loss. */
async function keepRenewed(keeper: LeaseKeeper, ttl: number, ended: AbortSignal): Promise<void> {
  // Early, so that two renewals in a row can fail.
  const renewWhenLeft = ttl - Math.min(ttl / 3, RENEW_AT_LEAST_EVERY_MS);
  while (!ended.aborted && keeper.holds.length > 0) {
    // In short steps, since timers stand still while the machine sleeps.
    await sleep(Math.max(RETRY_MS, Math.min(CHECK_EVERY_MS, keeper.timeLeft() - renewWhenLeft)), ended);
    if (!ended.aborted && keeper.timeLeft() <= renewWhenLeft) await keeper.renew(ttl).catch(() => {});
  }
}

/** Follows the lease until the command has ended. Returns the loss for which it stopped the command, if it did. */
async function watch(
  keeper: LeaseKeeper,
  command: Foreground,
  { renew, id, env, onWarning }: WithOptions & { id: string },
  ended: AbortSignal,
): Promise<Lost | undefined> {
  // If this fails, the command is still found by the wrapper's id in its environment.
  keeper.recordCommand(command.pid).catch(() => {});
  while (keeper.holds.length > 0) {
    await sleep(Math.max(RETRY_MS, Math.min(CHECK_EVERY_MS, keeper.timeLeft())), ended);
    if (ended.aborted) break;
    const lost = await keeper.check();
    if (ended.aborted) break;
    if (renew && lost[0]) {
      await stopProcesses(treeOf([command.pid], env), { graceMs: STOP_GRACE_MS, env, mark: id });
      // Where processes cannot be listed, at least the command itself is ended.
      command.signal("SIGKILL");
      return lost[0];
    }
    for (const { text } of lost) onWarning(`${text}, and the command runs on without it`);
  }
  return undefined;
}
