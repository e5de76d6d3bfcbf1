import { requireCaller } from "../../agents/identity/identity.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { formatClock } from "../../platform/local_time.ts";
import { printable } from "../../platform/text.ts";
import { post } from "../../threads/post.ts";
import { type Command, defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG, THREAD_FLAG } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";
import { afterWriteTo, destinationFor } from "./destination.ts";
import { messageJson } from "./json.ts";
import { deliverAndReport } from "./mention_report.ts";

/** A command that posts a message of one kind. */
export function postingCommand(kind: "note" | "event", docs: Pick<Command, "brief" | "details" | "examples">): Command {
  return defineCommand({
    ...docs,
    flags: { as: AS_FLAG, thread: THREAD_FLAG, json: JSON_FLAG },
    words: TEXT_WORDS,
    async run(cli, flags, words): Promise<void> {
      const { identity } = await requireCaller(cli.store, cli.env, flags.as);
      const body = await readText(words, "the message", MAX_BODY);
      const destination = await destinationFor(cli, flags.thread);
      const posted = await post(cli.store, { kind, by: identity, body }, { env: cli.env, destination });
      const { message } = posted;
      await afterWriteTo(cli, destination);
      if (flags.json) cli.json(messageJson(message));
      else cli.print(`${formatClock(message.at)} ${kind} (${message.thread}): ${printable(message.body)}`);
      await deliverAndReport(cli, posted);
    },
  });
}
