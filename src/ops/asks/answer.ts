import { recordHistory } from "../../agents/history/history.ts";
import type { Transaction } from "../../store/table.ts";
import { answerAsk, askerIsWaiting, cancelAsk, type ClosedAsk } from "../../threads/asks/asks.ts";
import { partyOf } from "../../threads/asks/party.ts";
import type { Message } from "../../threads/message.ts";
import { type Context, startDaemon } from "../context.ts";
import { type Author, type AuthorInput, authorOf } from "../threads/author.ts";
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

/** Answers an open ask, and tells the asker. Throws `unknown_ask`, `already_answered`, `ask_withdrawn` or `own_ask`. */
export async function answer(context: Context, input: AnswerInput): Promise<Answered> {
  const { store, env, policy } = context;
  const { holder: by } = await authorOf(context, input);
  const text = await bodyOf(input.text, "the answer");
  const party = await store.read((reader) => partyOf(reader, context, by));
  const closed = await store.transact(async (tx) =>
    recordWait(tx, await answerAsk(tx, input.seq, { by, party, text, env, policy }))
  );
  const answered = { question: closed.ask.message, answer: closed.message };
  input.onAnswered?.(answered);
  await tellAsker(context, closed);
  return answered;
}

/** Withdraws an open ask, and tells the asker if somebody else does so. */
export async function withdrawAsk(
  context: Context,
  { holder: by }: Author,
  { seq, why }: { seq: number; why: string },
): Promise<{ withdrawn: Message; withdrawal: Message }> {
  const { store, env, policy } = context;
  const party = await store.read((reader) => partyOf(reader, context, by));
  const closed = await store.transact(async (tx) =>
    recordWait(tx, await cancelAsk(tx, seq, { by, party, why, env, policy }))
  );
  if (closed.mentions.length > 0) await tellAsker(context, closed);
  return { withdrawn: closed.ask.message, withdrawal: closed.message };
}

function recordWait(tx: Transaction, closed: ClosedAsk): ClosedAsk {
  const { by, body, at } = closed.ask.message;
  recordHistory(tx, { id: by.name, kind: "waited", text: `asked: ${body}`, tookMs: Math.max(0, tx.now - at) });
  return closed;
}

async function tellAsker(context: Context, { ask, message, mentions }: ClosedAsk): Promise<void> {
  // If a waiting asker dies before it collects the answer, the daemon delivers the mention.
  const isWaiting = askerIsWaiting(ask, message.at, context.env) || mentions.some((mention) => mention.reason);
  await (isWaiting ? startDaemon(context) : deliverNotice(context, ask.message.by, mentions));
}
