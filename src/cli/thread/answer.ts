import { formatIdentity, requireCaller } from "../../agents/identity/identity.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { oneLine } from "../../platform/text.ts";
import { answerAsk, isParked } from "../../threads/asks.ts";
import { startDaemon } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG } from "../flags.ts";
import { readText } from "../text_input.ts";
import { messageJson } from "./json.ts";
import { deliverNotice } from "./mention_report.ts";

export default defineCommand({
  brief: "Answer an open question",
  details: "A question takes one answer. The asker gets it at once if it waits, and else as a mention.",
  examples: ["muxbus thread answer 42 'yes, it has been empty since May'"],
  flags: { as: AS_FLAG, json: JSON_FLAG },
  words: {
    name: "SEQ TEXT",
    brief: "The ask's number, then the answer; a lone - reads it from stdin",
    min: 2,
    complete: "ask",
  },
  async run(cli, flags, [number = "", ...words]): Promise<void> {
    const { store, env } = cli;
    if (!/^#?\d{1,15}$/.test(number)) {
      throw new BusError("usage", `"${number}" is not an ask's number`, { hint: "see `muxbus thread asks`" });
    }
    const seq = Number(number.replace("#", ""));
    const by = (await requireCaller(store, env, flags.as)).identity;
    const text = await readText(words, "the answer", MAX_BODY);
    const { ask, message, mentions } = await store.transact((tx) => answerAsk(tx, seq, { by, text, env }));
    if (flags.json) cli.json(messageJson(message));
    else cli.print(oneLine(`answered ask ${seq} from ${formatIdentity(ask.message.by)}`));
    if (!isParked(ask, message.at, env) && !mentions.some((mention) => mention.reason)) {
      await deliverNotice(cli, ask.message.by, mentions);
    } else await startDaemon(cli);
  },
});
