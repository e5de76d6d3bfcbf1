import { approve, type Approved } from "../../agents/control/approve.ts";
import { unknownAgent } from "../../agents/registry/records.ts";
import { findTarget } from "../../agents/control/target.ts";
import type { RegistryClient } from "../../client/registry_client.ts";
import { peek } from "../../panes/peek.ts";
import { BusError, describeError, hasCode } from "../../platform/errors.ts";
import { printable } from "../../platform/text.ts";
import { sleep } from "../../platform/timers.ts";
import { openRegistryClient } from "../agent/access.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, listFlag, secondsFlag, switchFlag, textFlag, withDefault } from "../flags.ts";
import { TARGET_FLAG } from "./target_flag.ts";

// After a wait the agent has answered, so its pane is all but drawn.
const SETTLE_AFTER_WAIT_MS = 300;

export default defineCommand({
  brief: "Answer an agent's permission menu, and print its pane",
  details: "Without --option it chooses the narrowest yes, and never one that widens the agent's\n" +
    "standing permissions. It succeeds once it has seen the dialog take the answer.",
  examples: [
    "muxbus approve --id builder",
    "muxbus approve --id builder --deny",
    "muxbus approve --id builder --option 2 --wait",
  ],
  flags: {
    id: TARGET_FLAG,
    option: textFlag("DIGIT", "The option to choose, whatever it says"),
    deny: switchFlag("Turn the request down"),
    lines: withDefault(integerFlag("Lines of history to print before the screen", 0), "20"),
    settle: withDefault(secondsFlag("How long to let the pane redraw before printing it"), "1"),
    wait: switchFlag("Then wait for the agent's next state, and print that first"),
    state: withDefault(listFlag("STATES", "The states that end --wait", "state"), "done,blocked"),
    timeout: withDefault(secondsFlag("Give up --wait after this long (0 for never)"), "550"),
    force: switchFlag("Press the key even where no menu is to be seen"),
  },
  async run(cli, flags): Promise<number> {
    if (flags.option !== undefined && !/^\d$/.test(flags.option)) {
      throw new BusError("no_option", `--option must be a single digit, not "${flags.option}"`);
    }
    if (flags.deny && flags.option !== undefined) {
      throw new BusError("usage", "--deny and --option are mutually exclusive");
    }
    const answer = flags.deny ? "deny" : flags.option === undefined ? "allow" : { option: flags.option };
    const bus = await openRegistryClient(cli);
    const target = await findTarget(bus, flags.id);
    if (flags.wait && !target.agent) throw unknownAgent(flags.id);
    const approved = await approve(bus, target, { ...flags, answer });
    const code = flags.wait ? await printNextState(cli, bus, approved, flags) : 0;
    await sleep(flags.wait ? Math.min(flags.settle, SETTLE_AFTER_WAIT_MS) : flags.settle);
    // The answer stands even if it has ended the pane.
    const screen = await peek(target.pane, { env: cli.env, lines: flags.lines }).catch((error: unknown) => {
      cli.notice(describeError(error));
    });
    if (screen !== undefined) cli.print(printable(screen));
    return code;
  },
});

async function printNextState(
  cli: Cli,
  bus: RegistryClient,
  { before, asksAgain }: Approved,
  flags: { state: string[]; timeout: number },
): Promise<number> {
  const { id, state, position } = before!;
  try {
    const edge = state === "blocked" && !asksAgain;
    const params = { id, states: flags.state, edge, since: position, timeout_ms: flags.timeout };
    cli.print(`state: ${printable((await bus.wait(params)).state)}`);
    return 0;
  } catch (error) {
    if (!hasCode(error, "timeout", "gone")) throw error;
    cli.notice(describeError(error));
    cli.print(`state: ${error.code}`);
    return error.code === "timeout" ? 2 : 1;
  }
}
