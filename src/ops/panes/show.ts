import { typingTo } from "../../agents/control/sender_options.ts";
import { findReadingTarget } from "../../agents/control/target.ts";
import { paneOf } from "../../agents/registry/agent.ts";
import type { AgentRow } from "../../agents/status/overview.ts";
import { type Menu, rowsOf } from "../../harnesses/screen.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import { inPopup } from "../../panes/current_pane.ts";
import { parseScreen } from "../../panes/parse_screen.ts";
import { peek } from "../../panes/peek.ts";
import { requirePane } from "../../panes/snapshots.ts";
import { readPane } from "../../panes/typing/pane_view.ts";
import { BusError } from "../../platform/errors.ts";
import { withAgents } from "../agents/connect.ts";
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

/** The visible screen of a pane, and the dialog on it. */
export interface Preview {
  text: string;
  menu?: Menu;
}

/**
 * An agent's screen, read as `approve` reads it. That looks at every process, so `last` is returned while the pane's
 * text is the same. Throws if the pane cannot be read.
 */
export async function previewAgent(context: Context, agent: ListedAgent, last?: Preview): Promise<Preview> {
  const { env } = context.caller;
  const pane = paneOf(agent, env);
  if (!pane) throw new BusError("no_pane", "it has no pane");
  if (last && (await peek(pane, { env, lines: 0 })).replace(/ +$/gm, "") === last.text) return last;
  return await withAgents(context, async (api) => {
    const target = await findReadingTarget(api, { id: agent.id, agentOnly: true });
    const view = await readPane(target.pane, typingTo(api, target, false));
    if ("outcome" in view) throw new BusError(view.code, view.reason);
    return { text: rowsOf(parseScreen(view).lines).join("\n").trimEnd(), menu: view.reading.menu };
  });
}
