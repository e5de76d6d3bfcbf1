import { BusError } from "../../platform/errors.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, listFlag, secondsFlag, switchFlag, textFlag, withDefault } from "../flags.ts";
import { openRegistryClient, printEnvelope } from "./access.ts";

export default defineCommand({
  brief: "Wait until an agent has a state, or its pane shows a line",
  details: "The first agent to match ends the wait, and `matched` lists all that match by then.\n" +
    "An agent need not be registered yet. A timeout exits 2. If the agents die first, it exits 1\n" +
    "with the code gone, unless ended is one of the states.",
  examples: [
    "muxbus wait --id builder,tester --state done,blocked --timeout 600",
    "muxbus wait --prefix shop/ --state blocked",
    "muxbus wait --id builder --match 'passed|failed'",
  ],
  flags: {
    id: listFlag("IDS", "The agents, between commas", "agent"),
    prefix: textFlag("TEXT", "Also every agent whose id starts with this", "agent"),
    state: listFlag("STATES", "The states, between commas", "state"),
    all: switchFlag("Wait until each of them has had one of the states"),
    edge: switchFlag("Ignore the state it has now, and wait for a new report"),
    match: textFlag("REGEX", "Wait for a line of one agent's pane instead; old output counts"),
    lines: withDefault(integerFlag("Lines of history that --match searches", 0), "200"),
    timeout: secondsFlag("Give up after this long (0 for never)"),
  },
  printsEnvelope: true,
  async run(
    cli,
    { id: ids = [], prefix, state: states = [], all, edge, match, lines, timeout },
  ): Promise<number | void> {
    if (match !== undefined) {
      if (states.length > 0) throw new BusError("invalid_params", "--match and --state are mutually exclusive");
      if (edge) throw new BusError("invalid_params", "--match and --edge are mutually exclusive: --edge needs --state");
      if (prefix || ids.length !== 1) {
        throw new BusError("invalid_params", "--match takes exactly one --id, no --prefix");
      }
      return await (await import("../pane/wait_match.ts")).waitForMatch(cli, ids[0]!, { match, lines, timeout });
    }
    if (ids.length === 0 && !prefix) {
      throw new BusError("invalid_params", "no agent to wait for", { hint: "pass --id or --prefix" });
    }
    if (states.length === 0) {
      throw new BusError("invalid_params", "nothing to wait for", { hint: "pass --state or --match" });
    }
    printEnvelope(
      cli,
      await (await openRegistryClient(cli)).wait({ ids, prefix, states, all, edge, timeout_ms: timeout }),
    );
  },
});
