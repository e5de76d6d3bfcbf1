import type { Scope } from "../agents/status/overview.ts";
import type { Context } from "../ops/context.ts";
import { startingThread } from "../ops/threads/overview.ts";
import { BusError } from "../platform/errors.ts";
import { isTerminal } from "../platform/stdio.ts";
import type { Paint } from "../platform/style.ts";
import { GLOBAL } from "../threads/thread.ts";
import { boardActions, monitorActions } from "./actions.ts";
import { showView } from "./driver.ts";
import { agentSource, boardSources } from "./sources.ts";
import { initialState } from "./state.ts";

/** How to show either view. */
export interface ViewInput {
  scope: Scope;
  paint: Paint;
}

/** Shows the board until the person quits. It starts with `thread`, and the person posts and answers `as` that name. */
export async function showBoard(context: Context, input: ViewInput & { thread?: string; as?: string }): Promise<void> {
  requireTerminal();
  const perform = await boardActions(context, input.as);
  const state = initialState("board", await startingThread(context, input.thread), context.store.now());
  const sources = [await agentSource(context, input.scope), ...boardSources(context, input.scope)];
  await showView(context, state, { sources, perform, paint: input.paint });
}

/** Shows the monitor until the person quits or jumps. */
export async function showMonitor(context: Context, { scope, paint }: ViewInput): Promise<void> {
  requireTerminal();
  const state = initialState("monitor", GLOBAL, context.store.now());
  const sources = [await agentSource(context, scope)];
  await showView(context, state, { sources, perform: monitorActions(context), paint });
}

function requireTerminal(): void {
  if (isTerminal("stdin") && isTerminal("stdout")) return;
  throw new BusError("no_terminal", "this view needs a terminal (tty)", {
    hint: "in a script, use `muxbus list --json`",
  });
}
