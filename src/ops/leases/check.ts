import { distinctLeases, enclosingWrappers, type Hold, owns } from "../../leases/lease.ts";
import { readHoldsOn } from "../../leases/lease_store.ts";
import { parseResource } from "../../leases/resource.ts";
import { describeHold } from "../../leases/wording.ts";
import { BusError } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { type AuthorInput, authorOf } from "../threads/author.ts";

/** Which lease to check. */
export interface CheckInput extends AuthorInput {
  resource: string;
  /** The lease with this fencing token. Absent, the caller's own, or that of the wrapper that it runs inside. */
  token?: number;
}

/** The lease, if it is still current. Otherwise throws `not_current`, which names the holders. */
export async function checkLease(context: Context, input: CheckInput): Promise<Hold> {
  const { store, env, caller } = context;
  const { token } = input;
  const resource = parseResource(input.resource, caller);
  const holds = await store.read((reader) => readHoldsOn(reader, resource, env));
  const hold = token === undefined ? await ownHold(context, holds, input) : holds.find((held) => held.token === token);
  if (hold) return hold;
  const holders = distinctLeases(holds).map((held) => describeHold(held, store.now())).join(", and by ");
  const subject = token === undefined ? `you do not hold ${resource}` : `token ${token} does not hold ${resource}`;
  throw new BusError("not_current", `${subject}: ${holders ? `it is held by ${holders}` : "nobody does"}`);
}

async function ownHold(context: Context, holds: Hold[], input: AuthorInput): Promise<Hold | undefined> {
  const inside = enclosingWrappers(context.caller.env);
  // A wrapper that was named by --as leaves its command without a name.
  const wrapping = input.as ? undefined : holds.find((hold) => inside.some((id) => id === hold.run?.id));
  if (wrapping || holds.length === 0) return wrapping;
  const author = await authorOf(context, input).catch((error: unknown) => {
    if (inside.length === 0) throw error;
  });
  const holder = await author?.claimant();
  return holder && holds.find((hold) => owns({ holder, inside }, hold));
}
