import type { ScreenReader } from "../harnesses/screen.ts";
import type { Env } from "../platform/env.ts";
import { BusError, hasCode } from "../platform/errors.ts";
import { type Refusal, refuse, type Sight } from "./guards.ts";
import { multiplexerFor } from "./multiplexers.ts";
import type { PaneRef } from "./pane.ts";
import { parseScreen } from "./screen.ts";
import { isShell, runsWrappedProgram } from "./shell.ts";
import { requirePane } from "./survey.ts";

/** What it takes to look at a pane and its agent. */
export interface SightOptions {
  env: Env;
  reader: ScreenReader;
  /** The agent's state. It is asked afresh under the pane's lock and before each Enter, so read it from the store. */
  agentState?: () => string | undefined | Promise<string | undefined>;
  /** Whether the agent's own program is proved to run, though the pane may show the shell of its wrapper. */
  agentRuns?: () => boolean;
}

/** Reads a pane's screen alone, which takes one call. */
export async function readPane(pane: PaneRef, options: SightOptions): Promise<Pick<Sight, "reading" | "text">> {
  const capture = await multiplexerFor(pane, options.env).capture(pane.id, { styles: true });
  return { reading: options.reader(parseScreen(capture)), text: capture.text };
}

/** Gathers all that the guards judge, or the refusal for a pane that is gone or cannot be seen. */
export async function look(pane: PaneRef, options: SightOptions): Promise<Sight | Refusal> {
  const state = await options.agentState?.();
  try {
    const found = await requirePane(pane, options.env);
    const info = { ...found, ...await multiplexerFor(pane, options.env).foreground?.(found) };
    const { reading, text } = await readPane(info.ref, options);
    const showsAgent = reading.draft !== undefined || reading.menu !== undefined || options.agentRuns?.();
    const atShell = isShell(info.command) &&
      !(showsAgent && info.pid !== undefined && await runsWrappedProgram(info.pid, options.env));
    return { info, atShell, reading: atShell ? {} : reading, text, state };
  } catch (error) {
    if (!(error instanceof BusError)) throw error;
    return refuse(hasCode(error, "gone") ? "gone" : "unreachable", error.message);
  }
}
