import { unknownAgent } from "../../agents/methods.ts";
import { untilReady } from "../../agents/starting.ts";
import { typeable, typeText } from "../../panes/typing.ts";
import { SECOND } from "../../platform/duration.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_LINE } from "../../platform/limits.ts";
import { isTerminal } from "../../platform/stdio.ts";
import { openBus, printEnvelope } from "../bus/access.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, listFlag, secondsFlag, switchFlag, withDefault } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";
import { findTarget, TARGET_FLAG } from "./target.ts";
import { inTurn, waitForTurn } from "./turn.ts";
import { requireTyped, typingTo } from "./typing.ts";

export default defineCommand({
  brief: "Type a prompt into an agent's pane and submit it",
  details: "Nothing is typed if the agent is blocked, shows a menu or has exited, or if somebody's\n" +
    "draft is in its input box. The text is never typed twice.",
  examples: [
    "muxbus send --id builder 'run the tests again'",
    "muxbus send --id builder --wait --timeout 600 < task.md",
  ],
  flags: {
    id: TARGET_FLAG,
    "no-enter": switchFlag("Leave the text in the input box"),
    force: switchFlag("Type even into a menu, a shell or somebody's draft"),
    wait: switchFlag("Wait for the end of the turn that this text starts, and print the agent's record"),
    state: withDefault(listFlag("STATES", "The states that end --wait", "state"), "done,blocked,idle"),
    timeout: secondsFlag("Give up --wait after this long (0 for never)"),
    json: JSON_FLAG,
  },
  words: { ...TEXT_WORDS, brief: "The text; else it is read from stdin. -- protects a leading dash", min: 0 },
  async run(cli, flags, words): Promise<void> {
    if (flags.wait && flags["no-enter"]) throw new BusError("usage", "--wait and --no-enter are mutually exclusive");
    const text = words.length === 0 && isTerminal("stdin")
      ? ""
      : await readText(words.length ? words : ["-"], "the text", MAX_LINE);
    // An empty word is a way to press Enter alone. Having no text at all is a mistake.
    if (words.length === 0 && !text) {
      throw new BusError("usage", "there is no text", { hint: "give it as words or on stdin" });
    }
    const bus = await openBus(cli);
    const target = await findTarget(bus, flags.id);
    const { agent, pane } = target;
    const options = { ...typingTo(bus, target, flags.force), noEnter: flags["no-enter"] };
    if (agent && !flags.force && (agent.state === "unknown" || agent.state === "idle")) {
      const [age, began] = [Math.max(0, cli.store.now() - agent.updated * SECOND), performance.now()];
      await untilReady(pane, () => ({ agent: agent.agent, silentMs: age + performance.now() - began }), options);
    }
    if (!flags.wait) {
      const result = await typeText(pane, text, options);
      requireTyped(result, flags.id);
      if (flags.json) printEnvelope(cli, { type: "sent", id: flags.id, pane: pane.id, outcome: result.outcome });
      return;
    }
    if (!agent) throw unknownAgent(flags.id);
    const waited = await inTurn(bus, { agent, pane, timeoutMs: flags.timeout ?? 0 }, async (timeoutMs) => {
      let before = agent;
      // Read under the pane's lock, so that an earlier sender's turn is not taken for ours.
      const beforeTyping = async (): Promise<boolean> => {
        before = await bus.find(agent.id) ?? agent;
        return true;
      };
      requireTyped(await typeText(pane, text, { ...options, beforeTyping }), flags.id);
      return await waitForTurn(bus, before, { prompt: typeable(text), states: flags.state, timeoutMs });
    });
    printEnvelope(cli, waited);
  },
});
