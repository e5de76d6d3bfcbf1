import type { AliveCondition } from "../../agents/identity/alive_condition.ts";
import { showName } from "../../agents/identity/naming.ts";
import { acquire, type AcquireOptions } from "../../leases/acquire.ts";
import type { Claim } from "../../leases/grant.ts";
import { enclosingWrappers, type Hold } from "../../leases/lease.ts";
import { nearMiss } from "../../leases/near_miss.ts";
import { distinctResources, parseResources } from "../../leases/resource.ts";
import { describeAllowance, describeRefusal } from "../../leases/wording.ts";
import { setting } from "../../platform/env.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import { type Context, startDaemon } from "../context.ts";
import { warnOfSettings } from "../files/settings.ts";
import { type Author, authorOf, destinationFor, startDaemonFor, type ThreadInput } from "../threads/author.ts";
import { rememberRefusal } from "./refusal.ts";

/** What to claim, and on which terms. Times are in milliseconds. */
export interface ClaimInput extends ThreadInput {
  /** All are taken, or none. A relative `path:` starts at the caller's directory. */
  resources: string[];
  /** 0 never lapses. Absent, a new lease never lapses and an old one gets the length it had. */
  ttl?: number;
  /** How long to queue. */
  wait?: number;
  why?: string;
  slots?: number;
}

/** Whether a lease ends with its holder. */
export interface Tie {
  whileAlive?: boolean;
  /** More processes whose exit is then the holder's end. */
  endsWith?: ProcessRef[];
}

/** A claim that is ready for `acquire`. */
export interface PreparedClaim {
  author: Author;
  claim: Claim;
  options: AcquireOptions;
}

/** Takes or extends leases. While it waits, the caller's signal cancels it and drops its queue entry. */
export async function claimLeases(context: Context, input: ClaimInput & Tie): Promise<Hold[]> {
  const { store, caller } = context;
  const { author, claim, options } = await prepareClaim(context, input);
  const alive = input.whileAlive ? await author.aliveCondition() : undefined;
  const whileAlive = alive && { ...alive, processes: [...alive.processes, ...input.endsWith ?? []] };
  const signs = whileAlive || input.ttl ? undefined : await signsOf(author);
  return await acquire(store, { ...claim, whileAlive, signs }, {
    ...options,
    signal: input.wait ? caller.signal : undefined,
  }).catch((error: unknown) => rememberRefusal(context, claim, error));
}

/** Turns a request into the caller's claim, and starts the daemon if the lease will need one. */
export async function prepareClaim(
  context: Context,
  input: ClaimInput,
): Promise<PreparedClaim> {
  const { store, env, caller } = context;
  const { ttl, wait = 0 } = input;
  if (ttl !== undefined && ttl < 0) throw new BusError("bad_ttl", "--ttl is negative", { hint: "give one like 20m" });
  const resources = distinctResources(parseResources(input.resources, caller));
  for (const warning of input.resources.flatMap((text) => nearMiss(text, caller) ?? [])) context.warn(warning);
  warnOfSettings(context, [caller.cwd]);
  const author = await authorOf(context, input);
  const claim: Claim = {
    resources,
    holder: await author.claimant(),
    paneName: author.paneName(),
    slots: input.slots ?? 1,
    wraps: false,
    inside: enclosingWrappers(caller.env),
    ttl,
    why: input.why?.trim() ?? "",
    destination: await destinationFor(context, author),
  };
  await Promise.all([showName(claim.paneName, env), startDaemonFor(context, claim.destination)]);
  // Only this machine can tell that a holder here has died, and the others must hear of it.
  if (setting(env, "STORE")) await startDaemon(context);
  const onQueued: AcquireOptions["onQueued"] = (refused) =>
    context.warn(`waiting up to ${describeAllowance(wait)}: ${describeRefusal(refused, store.now())}`, "");
  return { author, claim, options: { env, pid: caller.pid ?? caller.proxyPid, waitMs: wait, onQueued } };
}

/** A job run gives no signs: its claims outlast the programs that it runs, and are released when it ends. */
async function signsOf(author: Author): Promise<AliveCondition | undefined> {
  try {
    return author.holder.run ? undefined : await author.aliveCondition();
  } catch (error) {
    if (!hasCode(error, "no_agent")) throw error;
  }
}
