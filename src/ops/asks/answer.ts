import { recordHistory } from "../../agents/history/history.ts";
import { answerAsk, askerIsWaiting } from "../../threads/asks/asks.ts";
import type { Message } from "../../threads/message.ts";
import { type Context, startDaemon } from "../context.ts";
import { type AuthorInput, authorOf } from "../threads/author.ts";
import { deliverNotice } from "../threads/deliver.ts";
import { bodyOf, type Text } from "../threads/post.ts";

/** An answer to give. */
export interface AnswerInput extends AuthorInput {
  /** The ask's number. */
  seq: number;
  text: Text;
  /** Called after the commit, and before the asker is told. */
  onAnswered?(answered: Answered): void;
}

/** An ask and its answer. */
export interface Answered {
  question: Message;
  answer: Message;
}

/** Answers an open ask, and tells the asker unless it is waiting. Throws `unknown_ask` or `already_answered`. */
export async function answer(context: Context, input: AnswerInput): Promise<Answered> {
  const { store, env, policy } = context;
  const { holder: by } = await authorOf(context, input);
  const text = await bodyOf(input.text, "the answer");
  const { ask, message, mentions } = await store.transact(async (tx) => {
    const result = await answerAsk(tx, input.seq, { by, text, env, policy });
    const { by: asker, body, at } = result.ask.message;
    recordHistory(tx, { id: asker.name, kind: "waited", text: `asked: ${body}`, tookMs: Math.max(0, tx.now - at) });
    return result;
  });
  const answered = { question: ask.message, answer: message };
  input.onAnswered?.(answered);
  // If a waiting asker dies before it collects the answer, the daemon delivers the mention.
  if (askerIsWaiting(ask, message.at, env) || mentions.some((mention) => mention.reason)) await startDaemon(context);
  else await deliverNotice(context, ask.message.by, mentions);
  return answered;
}
