import { formatIdentity, requireCaller } from "../../agents/identity/identity.ts";
import { paneNameOf, showName } from "../../agents/identity/naming.ts";
import type { AcquireOptions } from "../../leases/acquire.ts";
import type { Claim } from "../../leases/grant.ts";
import { type Hold, runsInside } from "../../leases/lease.ts";
import { parseResources } from "../../leases/resource.ts";
import { describeAllowance, describeExpiry, describeRefusal } from "../../leases/wording.ts";
import { setting } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { oneLine } from "../../platform/text.ts";
import type { Cli } from "../cli.ts";
import { startDaemon } from "../daemon_access.ts";
import type { Flag, Values, Words } from "../definition.ts";
import { AS_FLAG, durationFlag, integerFlag, textFlag, THREAD_FLAG } from "../flags.ts";
import { afterWriteTo, destinationFor } from "./destination.ts";

type ClaimFlags =
  & Record<"why" | "as" | "thread", Flag<string | undefined>>
  & Record<"wait" | "slots", Flag<number | undefined>>;

/** The flags that `claim` and `with` share. */
export const CLAIM_FLAGS: ClaimFlags = {
  wait: durationFlag("Queue this long if it is held, instead of failing at once"),
  why: textFlag("TEXT", "What you need it for, shown to whoever is refused"),
  slots: integerFlag("Share it among this many holders, numbered from 1", 1),
  as: AS_FLAG,
  thread: THREAD_FLAG,
};

/** The word of a command that takes a resource. */
export const RESOURCE_WORD: Words = {
  name: "RESOURCE",
  brief: "Any name that agents agree on, such as browser, or path:GLOB for files",
  min: 1,
  max: 1,
  complete: "resource",
};

/** The words of a command that takes several resources, all or none. */
export const RESOURCE_WORDS: Words = { ...RESOURCE_WORD, max: 32 };

/** `--thread` on a command that it cannot affect. */
export const IGNORED_THREAD_FLAG: Flag<string | undefined> = textFlag(
  "ID",
  "Changes nothing: leases are global",
  "thread",
);

/** Says that {@link IGNORED_THREAD_FLAG} changed nothing, so that nobody trusts it as a filter. */
export function noteIgnoredThread(cli: Cli, thread: string | undefined): void {
  if (thread !== undefined) cli.notice("--thread changes nothing here: leases are global, the same in every thread");
}

/** The claim that a command line asks for, and how to wait for it. */
export async function readClaim(
  cli: Cli,
  flags: Values<ClaimFlags> & { ttl: number | undefined },
  words: string[],
): Promise<{ claim: Claim; options: AcquireOptions }> {
  const { env, store } = cli;
  const { ttl, wait = 0 } = flags;
  if (ttl !== undefined && ttl < 0) throw new BusError("bad_ttl", "--ttl is negative", { hint: "give one like 20m" });
  const resources = parseResources(words, env);
  const holder = (await requireCaller(store, env, flags.as)).identity;
  const claim: Claim = {
    resources,
    holder,
    paneName: paneNameOf(holder, env),
    slots: flags.slots ?? 1,
    wraps: false,
    inside: runsInside(env),
    ttl,
    why: flags.why?.trim() ?? "",
    destination: await destinationFor(cli, flags.thread),
  };
  await Promise.all([showName(claim.paneName, env), afterWriteTo(cli, claim.destination)]);
  // Only this host can tell that a holder here has died, and other hosts must hear of it.
  if (setting(env, "STORE")) await startDaemon(cli);
  const onQueued: AcquireOptions["onQueued"] = (refused) =>
    cli.notice(`waiting up to ${describeAllowance(wait)}: ${describeRefusal(refused, store.now())}`);
  return { claim, options: { env, waitMs: wait, onQueued } };
}

/** `browser as ada#5095 (in 20m)`. */
export function describeGrant(hold: Hold, now: number): string {
  const slot = hold.slots > 1 ? `, slot ${hold.slot} of ${hold.slots}` : "";
  return oneLine(`${hold.resource} as ${formatIdentity(hold.holder)} (${describeExpiry(hold, now)})${slot}`);
}
