import { describeHolder } from "../../leases/wording.ts";
import { ask } from "../../ops/asks/ask.ts";
import { messageJson } from "../../ops/threads/json.ts";
import { formatDuration } from "../../platform/duration.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { oneLine, printable } from "../../platform/text.ts";
import { describeAnswerer } from "../../threads/asks/asks.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, durationFlag, JSON_FLAG, THREAD_FLAG } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";

export default defineCommand({
  brief: "Ask a person a question",
  details: "With --wait it prints the answer, or exits 2 if none comes in time. Otherwise the answer\n" +
    "comes as a mention.",
  examples: ["muxbus thread ask 'May I drop the legacy_users table?' --wait 30m"],
  flags: { wait: durationFlag("Wait this long for the answer"), as: AS_FLAG, thread: THREAD_FLAG, json: JSON_FLAG },
  words: TEXT_WORDS,
  async run(cli, { wait = 0, as, thread, json }, words): Promise<void> {
    await ask(cli.context, {
      text: () => readText(words, "the question", MAX_BODY),
      wait,
      as,
      thread,
      onOpen({ question, later }): void {
        const opened = `ask ${question.seq} is open in thread ${question.thread}`;
        if (wait > 0) {
          cli.notice(`${opened}; waiting up to ${formatDuration(wait)} for \`thread answer ${question.seq}\``);
        } else if (json) cli.json(messageJson(question));
        else cli.print(oneLine(`${opened}; ${later}`));
      },
      onAnswer(answer): void {
        if (json) return cli.json(messageJson(answer));
        cli.notice(`answer by ${describeHolder(answer.by)}, ${describeAnswerer(answer.byAgent)}`);
        cli.print(printable(answer.body));
      },
    });
  },
});
