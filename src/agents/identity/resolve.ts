import { currentPane, type PaneRef } from "../../panes/pane.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { BusError } from "../../platform/errors.ts";
import type { Registry } from "../registry/registry.ts";
import { findCaller, type Identity } from "./identity.ts";

/** Who a caller is on the bus. */
export interface ResolvedCaller {
  /** What it writes and holds leases as. Absent if nothing names it. */
  holder: Identity | undefined;
  /** Where its name and its pid came from, in words for a person. */
  nameSource: string;
  pidSource: string;
  pane: PaneRef | undefined;
}

/** What a request says of its caller, which outranks the caller's variables. */
export interface CallerFlags {
  as?: string;
}

/** Turns a caller into a name, a holder and a pane. */
export async function resolveCaller(
  { store }: Registry,
  { env }: Caller,
  { as }: CallerFlags = {},
): Promise<ResolvedCaller> {
  const { identity, nameSource = "", pidSource = "" } = await findCaller(store, env, as) ?? {};
  return { holder: identity, nameSource, pidSource, pane: currentPane(env) };
}

/** The holder of a caller that must have one: nobody can be asked about an anonymous write. */
export function requireHolder({ holder }: ResolvedCaller): Identity {
  if (holder) return holder;
  throw new BusError("no_identity", "this shell has no identity", { hint: "pass --as NAME or export MUXBUS_ID=NAME" });
}
