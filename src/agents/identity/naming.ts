import { adapterOf } from "../../panes/adapters.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { withDeadline } from "../../platform/timers.ts";
import type { Transaction } from "../../store/table.ts";
import { renameLaunch } from "../launches/launch_records.ts";
import { type Agent, positionOf, type Report } from "../registry/agent.ts";
import { renameBeliefs } from "../registry/beliefs.ts";
import type { Policy } from "../registry/policy.ts";
import { agentInPane, applyReport, findAgent, listAgents, removeAgent } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import { deathOf, hasExited } from "../status/liveness.ts";
import { dropPaneName, findPaneName, type NewPaneName, type PaneName, savePaneName } from "./pane_names.ts";
import { formerIdsAfterRename, idForPane, paneIdIn, wasNamedAfterPane } from "./record_ids.ts";
import { requireHolder, type ResolvedCaller } from "./resolve.ts";

export type { NewPaneName };

const RENAME_MS = 3000;

/** Gives the pane its writer's name, in the transaction of the write. */
export function sign(tx: Transaction, paneName: NewPaneName | undefined): void {
  if (paneName) savePaneName(tx, { ...paneName, at: tx.now });
}

/** Passes the name on to a multiplexer that shows agents' names. In any other, a pane's label is left to its user. */
export async function showName(paneName: NewPaneName | undefined, env: Env): Promise<void> {
  if (!paneName || !adapterOf(paneName.place)?.showsAgentNames || paneIdIn(paneName.name)) return;
  // The write stands whether or not the multiplexer takes the name.
  await label(paneName.place, paneName.name, env).catch(() => {});
}

/** Names the caller's pane for good: the agent there is registered under that name unless it has chosen another. */
export async function register({ store, env, policy }: Registry, caller: ResolvedCaller): Promise<PaneRef> {
  const id = requireHolder(caller).name;
  const place = requireOwnPane(caller);
  const paneName = caller.paneName() ?? { name: id, place, fromShell: false };
  await label(place, id, env);
  const earlier = (await store.read((reader) => findAgent(reader, id, policy)))?.place;
  const seen = await snapshots(earlier ? [earlier] : [], env);
  await store.transact(async (tx) => {
    const [before, namesake] = [await findPaneName(tx, place), await findAgent(tx, id, policy)];
    sign(tx, paneName);
    if (namesake && !deathOf(namesake, namesake.place && seen.pane(namesake.place), env)) return;
    const found = await agentInPane(tx, place, policy);
    const occupant = found && !hasExited(found, env) ? found : undefined;
    const fresh = { id, place, state: "idle", process: paneName.process };
    if (!occupant) await applyReport(tx, fresh, policy);
    else if (mayRename(occupant, before)) await rename(tx, occupant, fresh, policy);
  });
  return place;
}

/** Takes back the name of the caller's pane. An agent that reports from there is known by the pane's id again. */
export async function unregister({ store, env, policy }: Registry, caller: ResolvedCaller): Promise<PaneRef> {
  const place = requireOwnPane(caller);
  await label(place, undefined, env);
  await store.transact(async (tx) => {
    const [paneName, occupant] = [await findPaneName(tx, place), await agentInPane(tx, place, policy)];
    dropPaneName(tx, place);
    if (!occupant || occupant.id !== paneName?.name) return;
    // An agent that was here before it was named stays, or it would lose the leases that it holds under that name.
    if (!wasNamedAfterPane(occupant)) return await removeAgent(tx, occupant);
    const others = (await listAgents(tx, policy)).filter(({ id }) => id !== occupant.id);
    await rename(tx, occupant, { id: idForPane(others, place, env), place }, policy);
  });
  return place;
}

// It has no name yet, or only the one that `register` gave it, and has not reported under that since.
function mayRename(agent: Agent, paneName: PaneName | undefined): boolean {
  return Boolean(paneIdIn(agent.id)) || (agent.id === paneName?.name && positionOf(agent) === agent.registered);
}

async function rename(tx: Transaction, agent: Agent, to: Report, policy: Policy): Promise<void> {
  await removeAgent(tx, agent);
  await renameLaunch(tx, agent.id, to.id);
  await renameBeliefs(tx, agent.id, to.id);
  const formerIds = formerIdsAfterRename(agent);
  // A report that has a memory counts as a hook's.
  const { memory, ...fields } = agent;
  const report = { ...to, ...fields, ...agent.hooked && { memory }, id: to.id, place: to.place, formerIds };
  await applyReport(tx, report, policy);
}

function requireOwnPane({ pane }: ResolvedCaller): PaneRef {
  if (pane) return pane;
  throw new BusError("no_pane", "there is no pane to name here", { hint: "run this inside a tmux or herdr pane" });
}

async function label(pane: PaneRef, name: string | undefined, env: Env): Promise<void> {
  const late = (): BusError => new BusError("unreachable", `${pane.mux} did not take the name in time`);
  await withDeadline(multiplexerFor(pane, env).setLabel(pane.id, name), RENAME_MS, late);
}
