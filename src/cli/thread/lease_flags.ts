import { formatIdentity } from "../../agents/identity/identity.ts";
import type { Hold } from "../../leases/lease.ts";
import { MAX_RESOURCES } from "../../leases/resource.ts";
import { describeExpiry } from "../../leases/wording.ts";
import { oneLine } from "../../platform/text.ts";
import type { Cli } from "../cli.ts";
import type { Flag, Words } from "../definition.ts";
import { AS_FLAG, durationFlag, integerFlag, textFlag, THREAD_FLAG } from "../flags.ts";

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
export const RESOURCE_WORDS: Words = { ...RESOURCE_WORD, max: MAX_RESOURCES };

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

/** `browser as ada#5095 (in 20m)`. */
export function describeLease(hold: Hold, now: number): string {
  const slot = hold.slots > 1 ? `, slot ${hold.slot} of ${hold.slots}` : "";
  return oneLine(`${hold.resource} as ${formatIdentity(hold.holder)} (${describeExpiry(hold, now)})${slot}`);
}
