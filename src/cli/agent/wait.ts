import { waitForAgents } from "../../ops/agents/wait.ts";
import { warnOfFailures } from "../../ops/agents/warn_of_failures.ts";
import { type MatchInput, waitForMatch } from "../../ops/panes/read.ts";
import { formatDuration } from "../../platform/duration.ts";
import { BusError } from "../../platform/errors.ts";
import { statesFlag } from "../agent_flags.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, secondsFlag, switchFlag, textFlag, withDefault } from "../flags.ts";

export default defineCommand({
  brief: "Wait until an agent has a state, or its pane shows a line",
  details: "The first agent to match ends the wait, and `matched` lists all that match by then.\n" +
    "An agent need not be registered yet. A timeout exits 2. If the agents die first, it exits 1\n" +
    "with the code gone, unless ended is one of the states. With --all, --prefix leaves out you and\n" +
    "the agents that were stopped, and a timeout names those still out.",
  examples: [
    "muxbus wait --id builder,tester --state done,blocked --timeout 600",
    "muxbus wait --prefix shop/ --state blocked,failed",
    "muxbus wait --id builder --match 'passed|failed'",
  ],
  flags: {
    id: { ...textFlag("IDS", "The agents, between commas", "agent"), isList: true },
    prefix: textFlag("TEXT", "Also every agent whose id starts with this", "agent"),
    state: statesFlag("The states, between commas; failed is any error, limit or crash"),
    all: switchFlag("Wait until each of them has had one of the states"),
    edge: switchFlag("Ignore the state it has now, and wait for a new report"),
    match: textFlag("REGEX", "Wait for a line of one agent's pane instead; old output counts"),
    lines: withDefault(integerFlag("Lines of history that --match searches", 0), "200"),
    timeout: secondsFlag("Give up after this long (0 for never)"),
  },
  printsEnvelope: true,
  async run(cli, flags): Promise<number | void> {
    const { id: ids = "", prefix, state: states = [], all, edge, match, lines, timeout: timeoutMs } = flags;
    if (match === undefined) {
      const waited = await waitForAgents(cli.context, { ids, prefix, states, all, edge, timeoutMs });
      return cli.envelope(warnOfFailures(cli.context, waited));
    }
    if (states.length > 0) throw new BusError("invalid_params", "--match and --state are mutually exclusive");
    if (edge) throw new BusError("invalid_params", "--match and --edge are mutually exclusive: --edge needs --state");
    return await printMatch(cli, { ids, prefix, match, lines, timeoutMs });
  },
});

async function printMatch(cli: Cli, input: MatchInput): Promise<number> {
  const { match, timeoutMs = 0 } = input;
  const { id, line } = await waitForMatch(cli.context, input);
  if (line !== undefined) {
    cli.json({ result: { type: "output_matched", id, line } });
    return 0;
  }
  cli.notice(`no line of ${id} matched ${match} within ${formatDuration(timeoutMs)}`);
  cli.json({ error: { code: "timeout", id, match } });
  return 2;
}
