import { type AgentDetail, unknownAgent } from "../../agents/methods.ts";
import type { Bus } from "../../daemon/bus.ts";
import { approvalKeys } from "../../panes/approval.ts";
import { refusalError } from "../../panes/guards.ts";
import { peek } from "../../panes/peek.ts";
import { look } from "../../panes/sight.ts";
import { pressKeys } from "../../panes/typing.ts";
import { SECOND } from "../../platform/duration.ts";
import { BusError, describeError, hasCode } from "../../platform/errors.ts";
import { printable } from "../../platform/text.ts";
import { sleep } from "../../platform/timers.ts";
import { openBus } from "../bus/access.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, listFlag, secondsFlag, switchFlag, textFlag, withDefault } from "../flags.ts";
import { findTarget, type Target, TARGET_FLAG } from "./target.ts";
import { typingTo } from "./typing.ts";

const DRAWING_MS = 3 * SECOND;

export default defineCommand({
  brief: "Answer an agent's permission menu, and print its pane",
  details: "Without --option it chooses the first option, unless it can see that this is no approval.",
  examples: ["muxbus approve --id builder", "muxbus approve --id builder --option 2 --wait"],
  flags: {
    id: TARGET_FLAG,
    option: textFlag("DIGIT", "The option to choose, whatever it says"),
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
    const bus = await openBus(cli);
    const target = await findTarget(bus, flags.id);
    if (flags.wait && !target.agent) throw unknownAgent(flags.id);
    if (target.agent?.state === "blocked") await untilDrawn(bus, target, target.agent);
    const before = await answerMenu(bus, target, flags);
    const code = flags.wait ? await printNextState(cli, bus, before!, flags) : 0;
    await sleep(flags.wait ? Math.min(flags.settle, 300) : flags.settle);
    // The answer stands even if it has ended the pane.
    const screen = await peek(target.pane, { env: cli.env, lines: flags.lines }).catch((error: unknown) => {
      cli.notice(describeError(error));
    });
    if (screen !== undefined) cli.print(printable(screen));
    return code;
  },
});

/** Codex reports a dialog before it draws it, and shows its input box until then. */
async function untilDrawn(bus: Bus, target: Target, { updated }: AgentDetail): Promise<void> {
  const options = typingTo(bus, target, false);
  while (Math.abs(bus.registry.store.now() - updated * SECOND) < DRAWING_MS) {
    const sight = await look(target.pane, options);
    if ("outcome" in sight || sight.reading.menu || sight.reading.draft === undefined) return;
    await sleep(100);
  }
}

/** Presses an option's keys. Returns the agent's record from just before. */
async function answerMenu(
  bus: Bus,
  target: Target,
  { id, option, force, wait }: { id: string; option: string | undefined; force: boolean; wait: boolean },
): Promise<AgentDetail | undefined> {
  let before = target.agent;
  let sawMenu = false;
  const result = await pressKeys(target.pane, async (reading) => {
    before = before && (await bus.find(before.id) ?? before);
    sawMenu = reading.menu !== undefined;
    return approvalKeys(reading, option, force);
  }, typingTo(bus, target, force));
  if (result.outcome === "refused") throw refusalError(result, id);
  // No agent reports an answered dialog. Its own next report may already be in, and must not be overwritten.
  if (before?.state === "blocked" && (wait || sawMenu)) {
    const report = { id: before.id, state: "working", message: "", if_position: before.position };
    await bus.call("agent.report", report).catch(() => {});
  }
  return before;
}

async function printNextState(
  cli: Cli,
  bus: Bus,
  { id, state, position }: AgentDetail,
  flags: { state: string[]; timeout: number },
): Promise<number> {
  try {
    const params = { id, states: flags.state, edge: state === "blocked", since: position, timeout_ms: flags.timeout };
    cli.print(`state: ${printable((await bus.wait(params)).state)}`);
    return 0;
  } catch (error) {
    if (!hasCode(error, "timeout", "gone")) throw error;
    cli.notice(describeError(error));
    cli.print(`state: ${error.code}`);
    return error.code === "timeout" ? 2 : 1;
  }
}
