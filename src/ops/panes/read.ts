import { findTarget } from "../../agents/control/target.ts";
import { peek } from "../../panes/peek.ts";
import { waitForOutput } from "../../panes/wait_for_output.ts";
import { BusError } from "../../platform/errors.ts";
import { parsePattern } from "../../platform/pattern.ts";
import { after } from "../../platform/timers.ts";
import { withAgents } from "../agents/connect.ts";
import { idsIn } from "../agents/id_list.ts";
import type { Context } from "../context.ts";

/** A pane to read. */
export interface PeekInput {
  /** An agent's id or a pane's. */
  id: string;
  /** Lines of history before the visible screen. */
  lines: number;
  /** Join the lines that the terminal wrapped. */
  join?: boolean;
}

/** What a pane shows. Throws `gone` or `unreachable`. */
export async function peekPane(context: Context, { id, lines, join }: PeekInput): Promise<string> {
  const { pane, agent } = await withAgents(context, (api) => findTarget(api, { id }));
  const whole = agent?.hooked ? `; \`muxbus result --id ${agent.id}\` prints the whole of its last answer` : "";
  const onNoScrollback = (): void =>
    context.warn(`the pane of ${id} has no scrollback, so this is only its screen${whole}`);
  return await peek(pane, { env: context.env, lines, join, onNoScrollback });
}

/** A line to wait for. */
export interface MatchInput {
  /** A list of ids, which must name one agent or pane. */
  ids: string;
  /** It is refused, since it could name several. */
  prefix?: string;
  /** A regular expression. */
  match: string;
  /** Lines of history to search besides the visible screen. */
  lines: number;
  /** Absent or 0 for none. */
  timeoutMs?: number;
}

/** Waits for a line of a pane that matches, old output included. The line is absent if the time ran out. */
export async function waitForMatch(context: Context, input: MatchInput): Promise<{ id: string; line?: string }> {
  const { id, pattern, pane } = await withAgents(context, async (api) => {
    const [id, ...others] = await idsIn(context, api, input.ids);
    if (id === undefined || others.length > 0 || input.prefix) {
      throw new BusError("invalid_params", "--match takes exactly one --id, no --prefix");
    }
    return { id, pattern: parsePattern(input.match), pane: (await findTarget(api, { id })).pane };
  });
  const late = new AbortController();
  const cancel = after(input.timeoutMs || Infinity, () => late.abort());
  const options = { env: context.env, lines: input.lines, signal: late.signal };
  return { id, line: await waitForOutput(pane, pattern, options).finally(cancel) };
}
