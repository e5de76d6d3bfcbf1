import { readScreen } from "../../harnesses/screens.ts";
import { refusalError } from "../../panes/guards.ts";
import { typeText } from "../../panes/typing.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_LINE } from "../../platform/limits.ts";
import { stateDir } from "../../store/state_dir.ts";
import { openBus } from "../bus/access.ts";
import { defineCommand } from "../definition.ts";
import { switchFlag } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";
import { findTarget, TARGET_FLAG } from "./target.ts";

export default defineCommand({
  brief: "Type a prompt into an agent's pane and submit it",
  examples: ["muxbus send --id builder 'run the tests again'"],
  flags: {
    id: TARGET_FLAG,
    "no-enter": switchFlag("Leave the text in the input box"),
    force: switchFlag("Type even into a menu, a shell or somebody's draft"),
  },
  words: TEXT_WORDS,
  async run(cli, flags, words): Promise<void> {
    const text = await readText(words, "the text", MAX_LINE);
    const bus = await openBus(cli);
    const { pane, agent } = await findTarget(bus, flags.id);
    const result = await typeText(pane, text, {
      env: cli.env,
      reader: readScreen,
      lockDirectory: `${stateDir(cli.env)}/panes`,
      agentState: async () => (await bus.find(flags.id))?.state,
      allowShell: !agent?.agent,
      force: flags.force,
      noEnter: flags["no-enter"],
    });
    if (result.outcome === "refused") throw refusalError(result, flags.id);
    if ("reason" in result) throw new BusError(result.outcome, `typed to ${flags.id}, but ${result.reason}`);
  },
});
