import { currentPane, type PaneRef, samePane } from "../../panes/pane.ts";
import { setting } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import type { Caller } from "../../platform/process/caller.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import type { Registry } from "../registry/registry.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { type AliveCondition, aliveConditionOf } from "./alive_condition.ts";
import { findCaller, type Identity, namedCaller } from "./identity.ts";
import { type NewPaneName, paneNameOf } from "./naming.ts";
import { originIn } from "./origin.ts";
import { ownHolders } from "./own_holders.ts";
import { ownId, paneIfOwn } from "./own_record.ts";
import { type CallerThread, threadOfPane } from "./thread.ts";

/** What a request says of its caller, which outranks the caller's variables. */
export interface CallerFlags {
  as?: string;
  /** What tells it from others of its name, for a client of the socket. */
  pid?: string;
  thread?: string;
  /** The session of its coding agent, as a hook's payload gives it. */
  session?: string;
}

/** Who a caller is on the bus. What needs a further read or a subprocess is a method, and costs nothing until called. */
export interface ResolvedCaller {
  /** What it writes and holds leases as. Absent if nothing names it. */
  holder: Identity | undefined;
  /** The name that a flag or a variable gives it, as against one that the registry knows it by. */
  givenName: string | undefined;
  /** Where its name and its pid came from, in words for a person. */
  nameSource: string;
  pidSource: string;
  pane: PaneRef | undefined;
  /** The thread that it names, else its workspace. `destinationOf` turns this into a place to read and write. */
  thread(): Promise<CallerThread>;
  /** The name that a write by this caller gives its pane. */
  paneName(): NewPaneName | undefined;
  /** Every holder as which it may have claimed. The edit guard and `guard` both judge by these. */
  holders(): Promise<Identity[]>;
  /** The id of its record among the agents of `api`. Throws if it has neither a name nor a pane. */
  recordId(api: RegistryApi): Promise<string>;
  /** Its pane, unless there is a sign that the record `id` is another agent's. */
  paneFor(api: RegistryApi, id: string): Promise<PaneRef | undefined>;
  /** The program that runs it, if `pane` is its own. A shell script counts only if it `saysItIsAnAgent`. */
  programIn(pane: PaneRef | undefined, saysItIsAnAgent?: boolean): ProcessRef | undefined;
  /** The signs by which it can later be proved gone. Throws if there are none. */
  aliveCondition(): Promise<AliveCondition>;
}

/** Turns a caller into a name, a holder, a pane, a record and a thread. */
export async function resolveCaller(
  { store }: Pick<Registry, "store" | "policy">,
  caller: Caller,
  { as, pid, thread, session }: CallerFlags = {},
): Promise<ResolvedCaller> {
  const env = { ...caller.env, ...pid && { MUXBUS_PID: pid }, ...session && { MUXBUS_SESSION: session } };
  const { identity, nameSource = "", pidSource = "" } = await findCaller(store, env, as) ?? {};
  const pane = currentPane(env);
  const named = thread?.trim() || setting(env, "THREAD", "BERMUDA");
  const resolved: ResolvedCaller = {
    holder: identity,
    givenName: namedCaller(env, as)?.identity.name,
    nameSource,
    pidSource,
    pane,
    thread: async () => named || !pane ? { id: named } : await threadOfPane(pane, caller),
    paneName: () => identity && paneNameOf(identity, env),
    holders: () => ownHolders(store, env, as),
    recordId: ownId,
    paneFor: paneIfOwn,
    programIn: (place, says) => place && pane && samePane(place, pane) ? originIn(pane, env, says).process : undefined,
    aliveCondition: () => aliveConditionOf(store, env, requireHolder(resolved)),
  };
  return resolved;
}

/** The holder of a caller that must have one: nobody can be asked about an anonymous write. */
export function requireHolder({ holder }: ResolvedCaller): Identity {
  if (holder) return holder;
  throw new BusError("no_identity", "this shell has no identity", { hint: "pass --as NAME or export MUXBUS_ID=NAME" });
}
