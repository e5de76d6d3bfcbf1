import { approveMenu } from "../../ops/panes/approve.ts";
import { BusError } from "../../platform/errors.ts";
import { printable } from "../../platform/text.ts";
import { statesFlag, TARGET_FLAG } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, secondsFlag, switchFlag, textFlag, withDefault } from "../flags.ts";

const EXIT_CODES = { gone: 1, timeout: 2 };
const USUAL_STATES = "done,blocked";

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
    state: withDefault(statesFlag("The states that end --wait"), USUAL_STATES),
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
    const orIdle = flags.state.join() === USUAL_STATES;
    const { next, screen } = await approveMenu(cli.context, {
      id: flags.id,
      answer: flags.deny ? "deny" : flags.option === undefined ? "allow" : { option: flags.option },
      force: flags.force,
      wait: flags.wait ? { states: flags.state, timeoutMs: flags.timeout, orIdle } : undefined,
      settleMs: flags.settle,
      lines: flags.lines,
    });
    if (next) cli.print(`state: ${"state" in next ? printable(next.state) : next.failure}`);
    if (screen !== undefined) cli.print(printable(screen));
    return next && "failure" in next ? EXIT_CODES[next.failure] : 0;
  },
});
