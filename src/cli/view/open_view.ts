import { paneOf } from "../../agents/registry/agent.ts";
import { type Scope } from "../../agents/status/overview.ts";
import { type Perform, showView } from "../../board/driver.ts";
import type { State } from "../../board/state.ts";
import type { RegistryClient } from "../../client/registry_client.ts";
import { multiplexerFor } from "../../panes/multiplexers.ts";
import { requirePane } from "../../panes/snapshots.ts";
import { BusError } from "../../platform/errors.ts";
import { isTerminal } from "../../platform/stdio.ts";
import { openRegistryClient } from "../agent/access.ts";
import type { Cli } from "../cli.ts";
import { startDaemon } from "../daemon_access.ts";

/** Refuses to go on without a terminal. */
export function requireTerminal(): void {
  if (isTerminal("stdin") && isTerminal("stdout")) return;
  throw new BusError("no_terminal", "this view needs a terminal (tty)", {
    hint: "in a script, use `muxbus list --json`",
  });
}

/** Shows the board or the monitor until the person quits. */
export async function openView(cli: Cli, state: State, scope: Scope, perform: Perform): Promise<void> {
  const { store, env, paint } = cli;
  await startDaemon(cli);
  let bus: RegistryClient | undefined;
  const agents = async (): ReturnType<RegistryClient["agents"]> => {
    try {
      return await (bus ??= await openRegistryClient(cli)).agents();
    } catch (error) {
      // A named daemon may have gone, so the next read chooses its way afresh.
      bus?.client?.close();
      bus = undefined;
      throw error;
    }
  };
  await showView(state, {
    store,
    env,
    paint,
    scope: { ...scope, session: scope.session || undefined },
    agents,
    perform,
  });
}

/** Shows an agent's pane to the person. */
export async function jumpTo(cli: Cli, state: State, id: string): Promise<void> {
  const agent = state.agents?.find((each) => each.id === id);
  const place = agent && paneOf(agent, cli.env);
  if (!place) throw new BusError("no_pane", `${id} has no pane`);
  await multiplexerFor(place, cli.env).focus((await requirePane(place, cli.env)).ref.id);
}
