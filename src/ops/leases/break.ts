import { breakLease } from "../../leases/break.ts";
import type { Hold } from "../../leases/lease.ts";
import { parseResource } from "../../leases/resource.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_BODY, withinLimit } from "../../platform/limits.ts";
import type { Context } from "../context.ts";
import { type AuthorInput, authorOf } from "../threads/author.ts";
import { deliverNotice } from "../threads/deliver.ts";

/** Which leases to end, and why. */
export interface BreakInput extends AuthorInput {
  resource: string;
  why: string;
  /** Only the holder of this slot. */
  slot?: number;
  /** Called for each of `all` the broken leases, after the commit and before its holder is told. */
  onBroken?(hold: Hold, all: Hold[]): void;
}

/** Ends the leases on a resource, whoever holds them, and tells their holders. Returns those leases. */
export async function breakLeases(context: Context, input: BreakInput): Promise<Hold[]> {
  const { store, caller } = context;
  const why = withinLimit("--why", input.why.trim(), MAX_BODY);
  if (!why) throw new BusError("usage", "--why is empty", { hint: "the holder deserves a reason" });
  const { holder: by } = await authorOf(context, input);
  const resource = parseResource(input.resource, caller);
  const broken = await breakLease(store, { resource, slot: input.slot, by, why }, context);
  const holds = broken.map(({ hold }) => hold);
  for (const { hold, mentions } of broken) {
    input.onBroken?.(hold, holds);
    // A wrapper finds out by itself, and tells whoever reads its output.
    if (!hold.run || mentions.length > 0) await deliverNotice(context, hold.holder, mentions);
  }
  return holds;
}
