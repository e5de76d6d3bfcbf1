import { paneFromId } from "../../panes/current_pane.ts";
import { type PaneRef, samePane } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { BusError } from "../../platform/errors.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import { occupantsOf, type RegistryApi } from "../api/registry_api.ts";
import { paneOf } from "../registry/agent.ts";
import type { Declaration } from "./declaration.ts";
import { originIn } from "./origin.ts";
import { idForName, idForPane, paneIdIn } from "./record_ids.ts";

/** What a report says of the record that it is about. */
export interface SubjectRequest {
  id?: string;
  /** A pane's id, or "" for none. */
  pane?: string;
  /** The caller names its kind of program, so even a shell script counts as one. */
  saysItIsAnAgent: boolean;
}

/** The record that a report is about. Each other field is absent if the report should leave it alone. */
export interface ReportSubject {
  id: string;
  place?: PaneRef;
  process?: ProcessRef;
  namesakeOf?: string;
}

/** The id of the caller's record: that for its name, else that of the agent in its pane, else that for the pane. */
export async function recordIdOf(
  api: RegistryApi,
  { given, pane }: Declaration,
  saysItIsAnAgent: boolean = false,
): Promise<string> {
  const { caller, registry: { env } } = api;
  if (given) {
    if (!pane) return given.name;
    const place = (await api.find(given.name))?.place;
    if (place && samePane(place, pane)) return given.name;
    const program = originIn(caller, pane, saysItIsAnAgent).process;
    return idForName(await api.agents(), given.name, { pane, program, caller }, env);
  }
  if (pane) return (await occupantsOf(api, pane))[0]?.id ?? idForPane(await api.agents(), pane, env);
  throw new BusError("no_identity", "no agent id", { hint: "pass --id ID" });
}

/** The record that a caller's report is about. A report for another agent leaves that agent in its own pane. */
export async function reportSubjectOf(
  api: RegistryApi,
  declared: Declaration,
  request: SubjectRequest,
): Promise<ReportSubject> {
  const { given, pane } = declared;
  const isOwn = !request.id || request.id === given?.name;
  const id = isOwn ? await recordIdOf(api, declared, request.saysItIsAnAgent) : await otherId(api, pane, request.id!);
  const place = request.pane !== undefined
    ? paneFromId(request.pane, api.caller.env)
    : isOwn
    ? pane
    : await paneOfRecord(api, declared, id);
  const isHere = place && pane && samePane(place, pane);
  const process = isHere ? originIn(api.caller, pane, request.saysItIsAnAgent).process : undefined;
  return { id, place, process, namesakeOf: isOwn && id !== given?.name ? given?.name : undefined };
}

// The id of the caller's own pane never means the agent in such a pane of another server.
async function otherId(api: RegistryApi, pane: PaneRef | undefined, id: string): Promise<string> {
  const place = id === pane?.id ? (await api.find(id))?.place : undefined;
  return pane && place && !samePane(place, pane) ? idForPane(await api.agents(), pane, api.registry.env) : id;
}

/** The caller's pane, unless there is a sign that the record `id` is another agent's. */
async function paneOfRecord(
  api: RegistryApi,
  { given, pane }: Declaration,
  id: string,
): Promise<PaneRef | undefined> {
  const { env } = api.registry;
  if (!pane) return undefined;
  if (paneIdIn(id) === pane.id && id === idForPane(await api.agents(), pane, env)) return pane;
  if (given) return undefined;
  const [occupant] = await occupantsOf(api, pane);
  if (occupant?.agent && occupant.id !== id) return undefined;
  const record = await api.find(id);
  if (!record) return pane;
  const known = paneOf(record, api.caller.env);
  if (!known) return occupant ? undefined : pane;
  if (samePane(known, pane)) return pane;
  // A script that is started again in a new pane may take its name along, once the old pane is proved gone.
  return !occupant && (await snapshots([known], env)).pane(known).status === "gone" ? pane : undefined;
}
