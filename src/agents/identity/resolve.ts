import type { PaneRef } from "../../panes/pane.ts";
import { type Env, setting } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { machineName } from "../../platform/machine/name.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import type { Caller } from "../../platform/process/caller.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import type { Agent } from "../registry/agent.ts";
import { agentInPane, findAgent, listAgents } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import { hasExited } from "../status/liveness.ts";
import { type AliveCondition, aliveConditionOf } from "./alive_condition.ts";
import { type CallerFlags, type Declaration, declarationOf, type Name } from "./declaration.ts";
import { type HolderPid, holderPidOf } from "./holder_pid.ts";
import type { Identity } from "./identity.ts";
import { originIn } from "./origin.ts";
import { recordIdOf, type ReportSubject, reportSubjectOf, type SubjectRequest } from "./own_record.ts";
import { findPaneName, type NewPaneName } from "./pane_names.ts";
import { paneIdIn } from "./record_ids.ts";
import { type CallerThread, threadOfPane } from "./thread.ts";

export type { CallerFlags };

type Bus = Pick<Registry, "store" | "env" | "policy">;

/** Who a caller is on the bus. What needs a further read or a subprocess is a method, and costs nothing until called. */
export interface ResolvedCaller {
  /** What it writes as. Absent if nothing names it. */
  holder: Identity | undefined;
  /** The name that a flag or a variable gives it, as against one that the registry knows it by. */
  givenName: string | undefined;
  /** Where its name and its pid came from, in words for a person. */
  nameSource: string;
  pidSource: string;
  pane: PaneRef | undefined;
  /** The thread that it names, else its workspace. `destinationOf` turns this into a place to read and write. */
  thread(): Promise<CallerThread>;
  /** The name that a write by this caller gives its pane. A job run gives none, since nobody mentions one. */
  paneName(): NewPaneName | undefined;
  /** What it claims and releases as: its holder, with the names that it had before a rename. Throws if it has none. */
  claimant(): Promise<Identity>;
  /** Every holder as which it may have claimed. The edit guard and `guard` both judge by these. */
  holders(): Promise<Identity[]>;
  /** The id of its record among the agents of `api`. Throws if it has neither a name nor a pane. */
  recordId(api: RegistryApi): Promise<string>;
  /** The record that its report is about, with the pane and the program to put there. */
  reportSubject(api: RegistryApi, request: SubjectRequest): Promise<ReportSubject>;
  /** The signs by which it can later be proved gone. Throws if there are none. */
  aliveCondition(): Promise<AliveCondition>;
}

/** Turns a caller into a name, a holder, a pane, a record and a thread. Only one with no name costs a read. */
export async function resolveCaller(bus: Bus, caller: Caller, flags: CallerFlags = {}): Promise<ResolvedCaller> {
  const declaration = declarationOf(caller.env, flags);
  const { given, pane, thread } = declaration;
  const registered = given ? undefined : await registeredName(bus, declaration);
  const name = given ?? registered;
  const isJob = name?.run !== undefined;
  const pid = name && !isJob ? holderPidOf(caller, pane, flags.pid) : undefined;
  const holder = name && holderNamed(name, pid, bus.env);
  const resolved: ResolvedCaller = {
    holder,
    givenName: given?.name,
    nameSource: name?.nameSource ?? "",
    pidSource: pid?.source ?? "",
    pane,
    thread: async () => thread || !pane ? { id: thread } : await threadOfPane(pane, caller),
    paneName: () => name && pane && !isJob ? { name: name.name, place: pane, ...originIn(caller, pane) } : undefined,
    async claimant(): Promise<Identity> {
      const own = requireHolder(resolved);
      // Without a pid that is certain, a former name would match whoever has it now.
      if (!pid?.sharedWithHooks) return own;
      const formerNames = registered ? formerNamesOf(registered.agent) : await formerNamesOfGiven(bus, own.name);
      return formerNames.length > 0 ? { ...own, formerNames } : own;
    },
    async holders(): Promise<Identity[]> {
      const own = holder && await resolved.claimant();
      const picked = !given && pane && await pickedName(bus, pane);
      return [
        ...own ? [pid && !pid.sharedWithHooks ? { ...own, pid: "" } : own] : [],
        ...picked ? [holderNamed(picked, pid ?? holderPidOf(caller, pane, flags.pid), bus.env)] : [],
      ];
    },
    recordId: (api) => recordIdOf(api, declaration),
    reportSubject: (api, request) => reportSubjectOf(api, declaration, request),
    aliveCondition: () => aliveConditionOf(bus, caller, { holder: requireHolder(resolved), pane }),
  };
  return resolved;
}

/** The holder of a caller that must have one: nobody can be asked about an anonymous write. */
export function requireHolder({ holder }: Pick<ResolvedCaller, "holder">): Identity {
  if (holder) return holder;
  throw new BusError("no_identity", "this shell has no identity", { hint: "pass --as NAME" });
}

function holderNamed({ name, run = "" }: Omit<Name, "nameSource">, pid: HolderPid | undefined, env: Env): Identity {
  if (!pid) return { name, job: name, run, pid: "" };
  withinLimit(pid.source, pid.fields.pid, MAX_NAME);
  // A caller with no pid is known by its name on every machine.
  const machine = pid.fields.pid && setting(env, "STORE") ? { host: machineName(env) } : {};
  return { name, job: "", run: "", ...pid.fields, ...machine };
}

/** The agent that is registered for the caller's session, else the one in its pane. */
async function registeredName(
  { store, env, policy }: Bus,
  { session, pane }: Declaration,
): Promise<Name & { agent: Agent } | undefined> {
  if (!session && !pane) return undefined;
  return await store.read(async (reader) => {
    const occupant = pane && await agentInPane(reader, pane, policy);
    // A session may have only inherited the variables of a pane where another agent runs.
    const others = session && occupant?.session !== session ? await listAgents(reader, policy) : [];
    const own = others.find((agent) => agent.session === session && agent.state !== "ended");
    if (own) return { name: own.id, nameSource: "the agent registered for this session", agent: own };
    if (!occupant || hasExited(occupant, env)) return undefined;
    return { name: occupant.id, nameSource: `the agent registered in pane ${occupant.pane}`, agent: occupant };
  });
}

// Releases before 0.3 called every unnamed agent by its pane's bare id, so %0-2 may hold a lease as %0.
function formerNamesOf({ id, formerIds = [] }: Agent): string[] {
  const paneId = paneIdIn(id);
  return paneId && paneId !== id ? [...formerIds, paneId] : formerIds;
}

// `--as a` and `--as b` in one pane stay two holders, even though each write renames the pane's agent in turn.
async function formerNamesOfGiven({ store, policy }: Bus, name: string): Promise<string[]> {
  const { formerIds = [], namesakeOf } = await store.read((reader) => findAgent(reader, name, policy)) ?? {};
  return [...formerIds.filter((id) => paneIdIn(id)), ...namesakeOf ? [namesakeOf] : []];
}

// An agent with no name of its own may have picked one with --as, which its pane remembers.
async function pickedName({ store, env }: Bus, pane: PaneRef): Promise<{ name: string } | undefined> {
  const paneName = await store.read((reader) => findPaneName(reader, pane));
  return paneName && !hasExited(paneName, env) ? paneName : undefined;
}
