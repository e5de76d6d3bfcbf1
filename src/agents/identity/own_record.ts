import { currentPane, type PaneRef, samePane } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { BusError } from "../../platform/errors.ts";
import { namedCaller, nameOfPane } from "./identity.ts";
import { paneOf } from "../registry/agent.ts";
import { occupantsOf, type RegistryApi } from "../api/registry_api.ts";

/** The id of the caller's record: its name, else that of the agent in its pane, else the pane's id. */
export async function ownId(api: RegistryApi): Promise<string> {
  const { env } = api.registry;
  const pane = currentPane(env);
  const id = namedCaller(env)?.identity.name ??
    (pane && ((await occupantsOf(api, pane))[0]?.id ?? nameOfPane(pane, env)));
  if (id) return id;
  throw new BusError("no_identity", "no agent id", { hint: "pass --id ID or export MUXBUS_ID=ID" });
}

/** The caller's pane, unless there is a sign that `id` is somebody else. */
export async function paneIfOwn(api: RegistryApi, id: string): Promise<PaneRef | undefined> {
  const { env } = api.registry;
  const here = currentPane(env);
  const name = namedCaller(env)?.identity.name;
  if (!here || id === nameOfPane(here, env) || id === name) return here;
  if (name !== undefined) return undefined;
  const [occupant] = await occupantsOf(api, here);
  if (occupant?.agent && occupant.id !== id) return undefined;
  const record = await api.find(id);
  if (!record) return here;
  const known = paneOf(record, env);
  if (!known) return occupant ? undefined : here;
  if (samePane(known, here)) return here;
  // A script that is started again in a new pane may take its name along, once the old pane is proved gone.
  return !occupant && (await snapshots([known], env)).pane(known).status === "gone" ? here : undefined;
}
