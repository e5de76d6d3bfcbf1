import { paneOf } from "../../agents/registry/agent.ts";
import type { AgentRow } from "../../agents/status/overview.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import { inPopup } from "../../panes/current_pane.ts";
import { peek } from "../../panes/peek.ts";
import { requirePane } from "../../panes/snapshots.ts";
import { BusError } from "../../platform/errors.ts";
import type { Context } from "../context.ts";

/** An agent as a list showed it. Its pane is the one that the person saw there. */
export type ListedAgent = Pick<AgentRow, "id" | "place" | "pane">;

/** Shows an agent's pane to the person. It is `covered` if the caller is in a popup, until that ends. */
export async function jumpToAgent({ caller: { env } }: Context, agent: ListedAgent): Promise<{ covered: boolean }> {
  const pane = paneOf(agent, env);
  if (!pane) throw new BusError("no_pane", `${agent.id} has no pane`);
  await multiplexerFor(pane, env).focus((await requirePane(pane, env)).ref.id);
  return { covered: inPopup(env) };
}

/** The visible screen of an agent's pane. Throws `no_pane`, `gone` or `unreachable`. */
export async function previewAgent({ caller: { env } }: Context, agent: ListedAgent): Promise<string> {
  const pane = paneOf(agent, env);
  if (!pane) throw new BusError("no_pane", "it has no pane");
  return await peek(pane, { env, lines: 0 });
}
