import { launch } from "../../agents/control/launch.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { resolvePath } from "../../platform/process/caller.ts";
import { withAgents } from "../agents/connect.ts";
import { ownAgentId } from "../agents/own_id.ts";
import { newPaneSetting } from "../child_variables.ts";
import { type Context, startDaemon } from "../context.ts";

/** An agent to start. */
export interface SpawnInput {
  id: string;
  command: string[];
  /** Its directory; the caller's unless given. */
  cwd?: string;
  /** The name of the window to open it in, which is made if there is none. */
  window?: string;
  /** A branch, in whose git worktree it starts. The worktree is made if there is none. */
  worktree?: string;
}

/** Starts a named agent in a new pane, on the caller's bus, and registers it. Throws `name_taken` for a live agent's name. */
export function spawnAgent(context: Context, input: SpawnInput): Promise<{ id: string; pane: PaneRef; cwd: string }> {
  const { caller } = context;
  return withAgents(context, async (api) => {
    const id = input.id.trim();
    const started = await launch(api, {
      id,
      command: input.command,
      cwd: resolvePath(caller, input.cwd || caller.cwd || "."),
      branch: input.worktree,
      window: input.window || undefined,
      lead: await ownAgentId(context, api),
      ...newPaneSetting(context),
    });
    if (api.isLocal) await startDaemon(context);
    return { id, ...started };
  });
}
