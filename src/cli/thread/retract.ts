import { messageJson } from "../../ops/threads/json.ts";
import { retract } from "../../ops/threads/retract.ts";
import { firstChars, oneLine } from "../../platform/text.ts";
import { seqIn } from "../../threads/facts/key.ts";
import { messageText } from "../../threads/message.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG, textFlag, THREAD_FLAG } from "../flags.ts";

const MAX_SHOWN = 200;

export default defineCommand({
  brief: "Withdraw a fact, an event or an open ask",
  details: "Each agent that was told the fact or the event hears once that it no longer stands.",
  examples: ["muxbus thread retract deploys --why 'the release is out'", "muxbus thread retract 42"],
  flags: { why: textFlag("TEXT", "The reason"), thread: THREAD_FLAG, as: AS_FLAG, json: JSON_FLAG },
  words: {
    name: "KEY|SEQ",
    brief: "A fact's key in this thread, or a message's number in any thread",
    min: 1,
    max: 1,
    complete: "fact",
  },
  async run(cli, { json, ...flags }, [target = ""]): Promise<void> {
    const { withdrawn, withdrawal } = await retract(cli.context, { ...flags, target: seqIn(target) ?? target });
    if (json) return cli.json(messageJson(withdrawal));
    const text = firstChars(messageText(withdrawn), MAX_SHOWN);
    cli.print(oneLine(`withdrew ${withdrawn.kind} (${withdrawn.thread}): ${text}`));
  },
});
