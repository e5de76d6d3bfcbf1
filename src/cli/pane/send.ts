import { sendText, sendTextAndWait, sendTextForResult } from "../../ops/panes/send.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_LINE } from "../../platform/limits.ts";
import { isTerminal } from "../../platform/stdio.ts";
import { statesFlag, TARGET_FLAG } from "../agent_flags.ts";
import { showResult } from "../answer.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, secondsFlag, switchFlag, withDefault } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";

export default defineCommand({
  brief: "Type a prompt into an agent's pane and submit it",
  details: "A coding agent is typed into only while it has the foreground of its pane and shows its\n" +
    "empty input box. The text is never typed twice.",
  examples: [
    "muxbus send --id builder 'run the tests again'",
    "muxbus send --id builder --wait --timeout 600 < task.md",
    "muxbus send --id reviewer --wait --text 'review the last commit' > review.md",
  ],
  flags: {
    id: TARGET_FLAG,
    "no-enter": switchFlag("Leave the text in the input box"),
    force: switchFlag("Type even into a menu, a shell or somebody's draft"),
    wait: switchFlag("Wait for the end of the turn that this text starts, and print the agent's record"),
    text: switchFlag("With --wait, print that turn's answer instead, and exit 1 if the turn failed"),
    state: withDefault(statesFlag("The states that end --wait"), "done,blocked,idle"),
    timeout: secondsFlag("Give up --wait after this long (0 for never)"),
    json: JSON_FLAG,
  },
  words: { ...TEXT_WORDS, brief: "The text; else it is read from stdin. -- protects a leading dash", min: 0 },
  async run(cli, flags, words): Promise<number | void> {
    if (flags.wait && flags["no-enter"]) throw new BusError("usage", "--wait and --no-enter are mutually exclusive");
    if (flags.text && !flags.wait) {
      throw new BusError("usage", "--text prints the answer, so it needs --wait", {
        hint: "the prompt itself needs no flag",
      });
    }
    const text = words.length === 0 && isTerminal("stdin")
      ? ""
      : await readText(words.length ? words : ["-"], "the text", MAX_LINE);
    // An empty word is a way to press Enter alone. Having no text at all is a mistake.
    if (words.length === 0 && !text) {
      throw new BusError("usage", "there is no text", { hint: "give it as words or on stdin" });
    }
    const { id, force, state: states, timeout: timeoutMs } = flags;
    const input = { id, text, force, states, timeoutMs };
    if (flags.text) return showResult(cli, await sendTextForResult(cli.context, input), flags.json);
    if (flags.wait) return cli.envelope(await sendTextAndWait(cli.context, input));
    const sent = await sendText(cli.context, { id, text, force, noEnter: flags["no-enter"] });
    if (flags.json) cli.envelope(sent);
  },
});
