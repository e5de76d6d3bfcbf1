import { findTarget } from "../../agents/control/target.ts";
import { waitForOutput } from "../../panes/wait_for_output.ts";
import { formatDuration } from "../../platform/duration.ts";
import { parsePattern } from "../../platform/pattern.ts";
import { after } from "../../platform/timers.ts";
import { openRegistryClient } from "../agent/access.ts";
import type { Cli } from "../cli.ts";

/** What `wait --match` looks for. */
export interface MatchWait {
  match: string;
  lines: number;
  timeout: number | undefined;
}

/** `wait --match`: waits for a line of a pane and prints it. Returns the exit code. */
export async function waitForMatch(cli: Cli, id: string, { match, lines, timeout }: MatchWait): Promise<number> {
  const pattern = parsePattern(match);
  const { pane } = await findTarget(await openRegistryClient(cli), id);
  const late = new AbortController();
  after(timeout || Infinity, () => late.abort());
  const line = await waitForOutput(pane, pattern, { env: cli.env, lines, signal: late.signal });
  if (line !== undefined) {
    cli.json({ result: { type: "output_matched", id, line } });
    return 0;
  }
  cli.notice(`no line of ${id} matched ${match} within ${formatDuration(timeout ?? 0)}`);
  cli.json({ error: { code: "timeout", id, match } });
  return 2;
}
