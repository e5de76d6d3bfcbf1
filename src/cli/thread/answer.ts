import { formatIdentity } from "../../agents/identity/identity.ts";
import { answer } from "../../ops/asks/answer.ts";
import { messageJson } from "../../ops/threads/json.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { oneLine } from "../../platform/text.ts";
import { seqIn } from "../../threads/facts/key.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG } from "../flags.ts";
import { readText } from "../text_input.ts";

export default defineCommand({
  brief: "Answer an open question",
  details:
    "A question takes one answer, and none from its own asker. The asker gets it at once if it waits, and else as a mention.",
  examples: ["muxbus thread answer 42 'yes, it has been empty since May'"],
  flags: { as: AS_FLAG, json: JSON_FLAG },
  words: {
    name: "SEQ TEXT",
    brief: "The ask's number, then the answer; a lone - reads it from stdin",
    min: 2,
    complete: "ask",
  },
  async run(cli, { as, json }, [number = "", ...words]): Promise<void> {
    const seq = seqIn(number);
    if (seq === undefined) {
      throw new BusError("usage", `"${number}" is not an ask's number`, { hint: "see `muxbus thread asks`" });
    }
    await answer(cli.context, {
      seq,
      text: () => readText(words, "the answer", MAX_BODY),
      as,
      onAnswered({ question, answer }): void {
        if (json) cli.json(messageJson(answer));
        else cli.print(oneLine(`answered ask ${question.seq} from ${formatIdentity(question.by)}`));
      },
    });
  },
});
