import type { Hold } from "../../leases/lease.ts";
import { withLease } from "../../leases/wrapper/with_lease.ts";
import { BusError } from "../../platform/errors.ts";
import { childVariables } from "../child_variables.ts";
import type { Context } from "../context.ts";
import { type ClaimInput, prepareClaim } from "./claim.ts";
import { rememberRefusal } from "./refusal.ts";

/** A command to run under a lease. */
export interface WithInput extends ClaimInput {
  command: string[];
  /** Keep the lease alive, and stop the command if it is lost all the same. */
  renew?: boolean;
  /** The lease is granted, and the command starts next. */
  onHolding(holds: Hold[]): void;
}

/** Holds leases while a command runs, and returns its status. The caller must be this process: it is the wrapper. */
export async function runWithLeases(context: Context, input: WithInput): Promise<number> {
  const { ttl, command, renew, onHolding } = input;
  if (!ttl) {
    throw new BusError("bad_ttl", "`thread with` needs a --ttl", {
      hint: "give one like 20m, so that a crash cannot hold the resource for ever",
    });
  }
  const { claim, options } = await prepareClaim(context, input);
  return await withLease(context.store, claim, {
    ...options,
    command,
    variables: childVariables(context),
    renew,
    signal: context.caller.signal,
    onHolding,
    onWarning: (text) => context.warn(`warning: ${text}`),
  }).catch((error: unknown) => rememberRefusal(context, claim, error));
}
