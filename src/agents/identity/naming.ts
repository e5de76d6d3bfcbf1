import { currentPane, type PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { withDeadline } from "../../platform/timers.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/table.ts";
import { type Agent, positionOf } from "../registry/agent.ts";
import { dropPaneName, findPaneName, type PaneName, savePaneName } from "./pane_names.ts";
import type { Identity } from "./identity.ts";
import { deathOf, hasExited } from "../status/liveness.ts";
import { originIn } from "./origin.ts";
import { readPolicy } from "../registry/policy.ts";
import { agentInPane, applyReport, findAgent, removeAgent } from "../registry/records.ts";

const RENAME_MS = 3000;

/** A name for the caller's pane, before it is stored. */
export type NewPaneName = Omit<PaneName, "at">;

/** What a write by `identity` says about its pane. A job's run is not somebody to mention. */
export function paneNameOf(identity: Identity, env: Env): NewPaneName | undefined {
  const place = identity.job ? undefined : currentPane(env);
  return place && { name: identity.name, place, ...originIn(place, env) };
}

/** Gives the pane its writer's name, in the transaction of the write. */
export function sign(tx: Transaction, paneName: NewPaneName | undefined): void {
  if (paneName) savePaneName(tx, { ...paneName, at: tx.now });
}

/** Passes the name on to herdr, which shows it beside the agent. A tmux pane's label is left to its user. */
export async function showName(paneName: NewPaneName | undefined, env: Env): Promise<void> {
  if (paneName?.place.mux !== "herdr" || paneName.name === paneName.place.id) return;
  // The write stands whether or not herdr takes the name.
  await label(paneName.place, paneName.name, env).catch(() => {});
}

/** Names the caller's pane for good: the agent there is registered under that name unless it has chosen another. */
export async function register(store: Store, env: Env, identity: Identity): Promise<PaneRef> {
  const place = paneToName(env);
  const paneName = { name: identity.name, place, ...originIn(place, env) };
  const { name: id, process } = paneName;
  const policy = readPolicy(env);
  await label(place, id, env);
  const earlier = (await store.read((reader) => findAgent(reader, id, policy)))?.place;
  const seen = await snapshots(earlier ? [earlier] : [], env);
  await store.transact(async (tx) => {
    const [alias, namesake] = [await findPaneName(tx, place), await findAgent(tx, id, policy)];
    sign(tx, paneName);
    if (namesake && !deathOf(namesake, namesake.place && seen.pane(namesake.place), env)) return;
    const found = await agentInPane(tx, place, policy);
    const occupant = found && !hasExited(found, env) ? found : undefined;
    if (occupant && !mayRename(occupant, alias)) return;
    if (occupant) await removeAgent(tx, occupant);
    await applyReport(tx, { state: "idle", process, ...occupant, id, place }, policy);
  });
  return place;
}

// It has no name yet, or only the one that `register` gave it, and has not reported under that since.
function mayRename(agent: Agent, alias: PaneName | undefined): boolean {
  return agent.id === agent.pane || (agent.id === alias?.name && positionOf(agent) === agent.registered);
}

/** Takes back the name of the caller's pane. An agent that reports from there is known by the pane's id again. */
export async function unregister(store: Store, env: Env): Promise<PaneRef> {
  const place = paneToName(env);
  const policy = readPolicy(env);
  await label(place, undefined, env);
  await store.transact(async (tx) => {
    const [alias, occupant] = [await findPaneName(tx, place), await agentInPane(tx, place, policy)];
    dropPaneName(tx, place);
    if (occupant && occupant.id === alias?.name) await removeAgent(tx, occupant);
  });
  return place;
}

function paneToName(env: Env): PaneRef {
  const pane = currentPane(env);
  if (pane) return pane;
  throw new BusError("no_pane", "there is no pane to name here", { hint: "run this inside a tmux or herdr pane" });
}

async function label(pane: PaneRef, name: string | undefined, env: Env): Promise<void> {
  const { multiplexerFor } = await import("../../panes/multiplexers.ts");
  const late = (): BusError => new BusError("unreachable", `${pane.mux} did not take the name in time`);
  await withDeadline(multiplexerFor(pane, env).setLabel(pane.id, name), RENAME_MS, late);
}
