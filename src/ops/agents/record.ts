import type { Results } from "../../agents/api/methods.ts";
import type { RegistryApi } from "../../agents/api/registry_api.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import { hasCrashedByProcess } from "../../agents/status/crash.ts";
import { deathOf } from "../../agents/status/liveness.ts";
import { tryNoticeCrashes } from "../../agents/status/notice_crashes.ts";
import { currentPane } from "../../panes/current_pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { hasCode } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";
import { agentsUnder } from "./id_list.ts";

/** One agent: the caller, unless an id is given. */
export interface RecordInput {
  id?: string;
}

/** An agent's record. Throws `not_found`. */
export function getAgent(context: Context, { id }: RecordInput): Promise<Results["agent.get"]> {
  return withAgents(context, async (api) => {
    const meant = id ? await recordMeantBy(api, id) : await callersId(context, api);
    // After a reboot no daemon runs to notice. A script's pane is left to `list`, so that this asks no multiplexer.
    const agent = api.isLocal ? await api.find(meant) : undefined;
    if (agent && hasCrashedByProcess(agent, context.env)) await tryNoticeCrashes(context, [meant]);
    return await api.call("agent.get", { id: meant });
  });
}

/** Forgets an agent. Throws `not_found`. */
export function forgetAgent(context: Context, { id }: RecordInput): Promise<Results["agent.remove"]> {
  return withAgents(context, async (api) => {
    return await api.call("agent.remove", { id: id ? await recordToForget(api, id) : await callersId(context, api) });
  });
}

/** Forgets every agent whose id starts with `prefix`, and returns their ids. */
export function forgetAgents(context: Context, { prefix }: { prefix: string }): Promise<string[]> {
  return withAgents(context, async (api) => {
    const ids = (await agentsUnder(api, prefix)).map(({ id }) => id);
    if (ids.length === 0) context.warn(`no agent's id starts with ${prefix}`);
    for (const id of ids) {
      await api.call("agent.remove", { id }).catch((error: unknown) => {
        if (!hasCode(error, "not_found")) throw error;
      });
    }
    return ids;
  });
}

// After a restart the list shows a dead %0 beside the live %0-2. Outside pane %0, `remove --id %0` means the dead agent.
async function recordToForget(api: RegistryApi, id: string): Promise<string> {
  const { env } = api.caller;
  const meant = await recordMeantBy(api, id);
  if (meant === id || currentPane(env)?.id === id) return meant;
  const listed = await api.find(id);
  const pane = listed?.place;
  return pane && deathOf(listed, (await snapshots([pane], env)).pane(pane), env) ? id : meant;
}

async function callersId(context: Context, api: RegistryApi): Promise<string> {
  return await (await resolveCaller(context, context.caller)).recordId(api);
}
