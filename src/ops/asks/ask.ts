import { recipientFor } from "../../mentions/notice.ts";
import * as planner from "../../mentions/plan.ts";
import { describeError } from "../../platform/errors.ts";
import { machineName } from "../../platform/machine/name.ts";
import { canNotify, notify } from "../../platform/notify.ts";
import { processRef } from "../../platform/process/processes.ts";
import { askNotification, saveAsk } from "../../threads/asks/asks.ts";
import { awaitAnswer } from "../../threads/asks/await_answer.ts";
import { partyOf } from "../../threads/asks/party.ts";
import type { Message } from "../../threads/message.ts";
import { post } from "../../threads/post.ts";
import { childVariables } from "../child_variables.ts";
import { type Context, startDaemon } from "../context.ts";
import { authorOf, destinationFor, type ThreadInput } from "../threads/author.ts";
import { deliverMentions } from "../threads/deliver.ts";
import { bodyOf, type Text } from "../threads/post.ts";

/** A question to ask. */
export interface AskInput extends ThreadInput {
  text: Text;
  /** How long to wait for the answer, in milliseconds. */
  wait?: number;
  /** Called after the commit, and before anybody is told. */
  onOpen?(asked: Asked): void;
  /** Hands the answer over. If this throws, the answer still comes as a mention. */
  onAnswer?(answer: Message): void | Promise<void>;
}

/** A question that was asked. */
export interface Asked {
  question: Message;
  /** A sentence on where an answer will be found if nobody waits for it. */
  later: string;
  /** Present if the caller waited. */
  answer?: Message;
}

/** Opens an ask and notifies a person. A wait ends with the answer, `timeout` or the caller's signal. */
export async function ask(context: Context, input: AskInput): Promise<Asked> {
  const { store, env, caller } = context;
  const waitMs = Math.max(input.wait ?? 0, 0);
  const author = await authorOf(context, input);
  const by = author.holder;
  const body = await bodyOf(input.text, "the question");
  // Read before the ask opens: a Ctrl-C that ended the process after that would leave it marked as waited for.
  const signal = waitMs > 0 ? caller.signal : undefined;
  const waiter = caller.pid ?? caller.proxyPid;
  const process = signal && waiter ? processRef(waiter, env) : undefined;
  const asker = await store.read((reader) => partyOf(reader, context, by));
  const posted = await post(store, { kind: "ask", by, body }, {
    env,
    policy: context.policy,
    caller,
    loadPlanner: () => planner,
    destination: await destinationFor(context, author),
    paneName: author.paneName(),
    alongside: (tx, message) => {
      const parked = signal && { until: tx.now + waitMs, process };
      saveAsk(tx, { message, asker, parked, notified: canNotify(env) ? [machineName(env)] : [] });
    },
  });
  const question = posted.message;
  const later = await store.read((reader) => recipientFor(reader, context, by))
    ? "the answer will come as a mention"
    : `the answer will be in \`muxbus thread log\` only, since ${by.name} has no record or pane to be told in`;
  input.onOpen?.({ question, later });
  await startDaemon(context);
  const told = Promise.all([
    notify({ ...env, ...childVariables(context) }, askNotification(question)).catch((error: unknown) =>
      context.warn(`warning: ${describeError(error)}`)
    ),
    deliverMentions(context, posted),
  ]);
  const answer = signal &&
    await awaitAnswer(store, question.seq, { waitMs, signal, later, onAnswer: input.onAnswer }).finally(() => told);
  await told;
  return { question, later, answer };
}
