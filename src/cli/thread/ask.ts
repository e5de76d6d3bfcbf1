import { requireCaller } from "../../agents/identity/identity.ts";
import { recipientFor } from "../../mentions/notice.ts";
import { formatDuration } from "../../platform/duration.ts";
import { describeError } from "../../platform/errors.ts";
import { hostName } from "../../platform/host.ts";
import { MAX_BODY } from "../../platform/limits.ts";
import { canNotify, notify } from "../../platform/notify.ts";
import { processRef } from "../../platform/process/processes.ts";
import { interruption } from "../../platform/process/signals.ts";
import { oneLine, printable } from "../../platform/text.ts";
import { askNotification, saveAsk } from "../../threads/asks.ts";
import { awaitAnswer } from "../../threads/await_answer.ts";
import type { Message } from "../../threads/message.ts";
import { post } from "../../threads/post.ts";
import { startDaemon } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, durationFlag, JSON_FLAG, THREAD_FLAG } from "../flags.ts";
import { readText, TEXT_WORDS } from "../text_input.ts";
import { destinationFor } from "./destination.ts";
import { messageJson } from "./json.ts";
import { deliverAndReport } from "./mention_report.ts";

export default defineCommand({
  brief: "Ask a person a question",
  details: "With --wait it prints the answer, or exits 2 if none comes in time. Otherwise the answer\n" +
    "comes as a mention.",
  examples: ["muxbus thread ask 'May I drop the legacy_users table?' --wait 30m"],
  flags: { wait: durationFlag("Wait this long for the answer"), as: AS_FLAG, thread: THREAD_FLAG, json: JSON_FLAG },
  words: TEXT_WORDS,
  async run(cli, flags, words): Promise<void> {
    const { store, env } = cli;
    const waitMs = Math.max(flags.wait ?? 0, 0);
    const { identity } = await requireCaller(store, env, flags.as);
    const body = await readText(words, "the question", MAX_BODY);
    // Before the ask is open, so that no signal finds it marked as waited for with nobody to take that back.
    const signal = waitMs > 0 ? interruption() : undefined;
    const posted = await post(store, { kind: "ask", by: identity, body }, {
      env,
      destination: await destinationFor(cli, flags.thread),
      alongside: (tx, message) => {
        const parked = waitMs > 0 ? { until: tx.now + waitMs, process: processRef(Deno.pid, env) } : undefined;
        saveAsk(tx, { message, parked, notified: canNotify(env) ? [hostName(env)] : [] });
      },
    });
    const { message } = posted;
    const opened = `ask ${message.seq} is open in thread ${message.thread}`;
    const later = await store.read((reader) => recipientFor(reader, env, identity))
      ? "the answer will come as a mention"
      : `the answer will be in \`muxbus thread log\` only, since ${identity.name} has no record or pane to be told in`;
    if (signal) {
      cli.notice(`${opened}; waiting up to ${formatDuration(waitMs)} for \`thread answer ${message.seq}\``);
    } else if (flags.json) cli.json(messageJson(message));
    else cli.print(oneLine(`${opened}; ${later}`));
    await startDaemon(cli);
    const told = Promise.all([
      notify(env, askNotification(message)).catch((error: unknown) => cli.notice(`warning: ${describeError(error)}`)),
      deliverAndReport(cli, posted),
    ]);
    const onAnswer = (answer: Message): void =>
      flags.json ? cli.json(messageJson(answer)) : cli.print(printable(answer.body));
    if (signal) await awaitAnswer(store, message.seq, { waitMs, signal, later, onAnswer }).finally(() => told);
    await told;
  },
});
