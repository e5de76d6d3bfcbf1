import { messageJson } from "../../ops/threads/json.ts";
import { postMessage } from "../../ops/threads/post.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { formatClock } from "../../platform/local_time.ts";
import { printable } from "../../platform/text.ts";
import { type Command, defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG, THREAD_FLAG } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";

/** A command that posts a message of one kind. */
export function postingCommand(kind: "note" | "event", docs: Pick<Command, "brief" | "details" | "examples">): Command {
  return defineCommand({
    ...docs,
    flags: { as: AS_FLAG, thread: THREAD_FLAG, json: JSON_FLAG },
    words: TEXT_WORDS,
    async run(cli, { as, thread, json }, words): Promise<void> {
      const text = (): Promise<string> => readText(words, "the message", MAX_BODY);
      // Most messages mention nobody, and need not load the code that reads and types into panes.
      const posted = await postMessage(cli.context, { kind, text, as, thread }, () => import("../../mentions/plan.ts"));
      const { message } = posted;
      if (json) cli.json(messageJson(message));
      else cli.print(`${formatClock(message.at)} ${kind} (${message.thread}): ${printable(message.body)}`);
      if (posted.plan) await (await import("../../ops/threads/deliver.ts")).deliverMentions(cli.context, posted);
    },
  });
}
