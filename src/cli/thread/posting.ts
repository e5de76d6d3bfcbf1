import { messageJson } from "../../ops/threads/json.ts";
import { type PostInput, postMessage } from "../../ops/threads/post.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { formatClock } from "../../platform/local_time.ts";
import { printable } from "../../platform/text.ts";
import { messageText } from "../../threads/message.ts";
import type { Cli } from "../cli.ts";
import type { Flag } from "../definition.ts";
import { AS_FLAG, JSON_FLAG, THREAD_FLAG } from "../flags.ts";
import { readText } from "../text_input.ts";

/** The flags of every command that posts a message. */
export const POSTING_FLAGS: { as: Flag<string | undefined>; thread: Flag<string | undefined>; json: Flag<boolean> } = {
  as: AS_FLAG,
  thread: THREAD_FLAG,
  json: JSON_FLAG,
};

/** Posts `words` as a message, prints it and delivers its mentions. */
export async function runPost(
  cli: Cli,
  { json, ...input }: Omit<PostInput, "text"> & { json: boolean },
  words: string[],
): Promise<void> {
  const text = (): Promise<string> => readText(words, "the message", MAX_BODY);
  // Most messages mention nobody, and need not load the code that reads and types into panes.
  const posted = await postMessage(cli.context, { ...input, text }, () => import("../../mentions/plan.ts"));
  const { message } = posted;
  const shown = message.key === undefined ? message.body : messageText(message);
  if (json) cli.json(messageJson(message));
  else cli.print(`${formatClock(message.at)} ${message.kind} (${message.thread}): ${printable(shown)}`);
  if (posted.plan) await (await import("../../ops/threads/deliver.ts")).deliverMentions(cli.context, posted);
}
