import { namesakeWarnings } from "../../agents/identity/record_ids.ts";
import type { AgentJson } from "../../agents/registry/agent.ts";
import { tryNoticeCrashes } from "../../agents/status/notice_crashes.ts";
import { type AgentRow, overview, type Scope } from "../../agents/status/overview.ts";
import { MUX_NAMES } from "../../panes/adapters.ts";
import { currentPane } from "../../panes/current_pane.ts";
import { requirePane } from "../../panes/snapshots.ts";
import { formatAge, SECOND } from "../../platform/duration.ts";
import { BusError } from "../../platform/errors.ts";
import { canNotify } from "../../platform/notify.ts";
import { type Context, startDaemon } from "../context.ts";
import { withAgents } from "./connect.ts";

/** Which agents to list. */
export interface ListInput extends Scope {
  /** Only those in the multiplexer session of the caller's pane. It outranks `session`. */
  here?: boolean;
}

/** The agents, checked against their panes: those that need a person first, then the newest. */
export async function listAgents(context: Context, { prefix, session, here }: ListInput): Promise<AgentRow[]> {
  const rows = await readRows(context, { prefix, session: here ? await ownSession(context) : session }, true);
  for (const warning of namesakeWarnings(rows, context.env)) context.warn(`warning: ${warning}`);
  return rows;
}

/** Returns a function that lists the agents as they are then, for a view that asks often. A daemon keeps them current. */
export async function followAgents(context: Context, scope: Scope): Promise<() => Promise<AgentRow[]>> {
  await startDaemon(context);
  let sync = true;
  return async () => {
    const rows = await readRows(context, scope, sync);
    sync = false;
    return rows;
  };
}

/** An agent as `list --json` shows it. */
export function agentRowJson(row: AgentRow, now: number): AgentJson & { where: string; age: string } {
  const { id, state, message, agent, cwd, session, updated, failure, resets_at, info } = row;
  // A pane may have got a new id by moving.
  const pane = info?.ref.id ?? row.pane;
  const age = formatAge(now - updated * SECOND);
  return { id, state, message, agent, pane, cwd, session, updated, failure, resets_at, where: info?.where ?? "", age };
}

async function readRows(context: Context, { prefix, session }: Scope, sync: boolean): Promise<AgentRow[]> {
  const scope = { prefix, session: session || undefined };
  return await withAgents(context, async (api) => {
    const read = async (): Promise<AgentRow[]> =>
      await overview(await api.agents({ sync }), scope, context.caller.env, context.store.now());
    const rows = await read();
    const crashed = rows.filter(({ isNewCrash }) => isNewCrash).map(({ id }) => id);
    if (crashed.length === 0 || !api.isLocal) return rows;
    await tryNoticeCrashes(context, crashed);
    // It is the daemon that notifies.
    if (canNotify(context.env)) await startDaemon(context);
    return await read();
  });
}

async function ownSession({ caller: { env } }: Context): Promise<string> {
  const here = currentPane(env);
  if (here) return (await requirePane(here, env)).session;
  throw new BusError("no_pane", `--here works only inside ${MUX_NAMES.join(" or ")}`, { hint: "use --session NAME" });
}
