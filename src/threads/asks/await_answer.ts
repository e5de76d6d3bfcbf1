import { dropMention } from "../../mentions/outbox.ts";
import { formatDuration } from "../../platform/duration.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import type { Store } from "../../store/store.ts";
import { type Answer, findAnswer, findAsk, saveAsk, whyNotOpen } from "./asks.ts";
import type { Message } from "../message.ts";

/** How to wait for an answer. */
export interface AnswerWait {
  waitMs: number;
  signal: AbortSignal;
  /** Where an answer that comes too late will be found. */
  later: string;
  /** Hands the answer over. Only once this has returned is the mention that carries it withdrawn. */
  onAnswer?(message: Message): void | Promise<void>;
}

/** Waits for the answer to an ask. If it throws `timeout` or the abort's reason, the ask stays open. It may throw `ask_withdrawn`. */
export async function awaitAnswer(store: Store, seq: number, wait: AnswerWait): Promise<Message> {
  const { waitMs, signal, later, onAnswer } = wait;
  const answer = await listenForAnswer(store, seq, waitMs, signal) ?? await stopWaiting(store, seq);
  if (!answer) {
    signal.throwIfAborted();
    throw new BusError("timeout", `ask ${seq} had no answer within ${formatDuration(waitMs)}`, {
      hint: `it stays open, and ${later}`,
      details: { seq },
    });
  }
  const isWithdrawn = answer.message.ends !== undefined;
  if (!isWithdrawn) await onAnswer?.(answer.message);
  await store.transact(async (tx) => {
    for (const mention of answer.mentions) await dropMention(tx, mention);
  }).catch(() => {});
  if (isWithdrawn) throw whyNotOpen(seq, answer.message);
  return answer.message;
}

async function listenForAnswer(
  store: Store,
  seq: number,
  waitMs: number,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const listener = store.listen("threads");
  const deadline = performance.now() + waitMs;
  try {
    for (let left; !signal.aborted && (left = deadline - performance.now()) > 0;) {
      const answer = await store.read((reader) => findAnswer(reader, seq)).catch((error: unknown) => {
        if (!hasCode(error, "store_busy")) throw error;
      });
      if (answer) return answer;
      await listener.next(left, signal);
    }
    return undefined;
  } finally {
    listener.close();
  }
}

/** Stops waiting, unless the answer has come at this very moment. */
function stopWaiting(store: Store, seq: number): Promise<Answer | undefined> {
  return store.transact(async (tx) => {
    const ask = await findAsk(tx, seq);
    if (ask) saveAsk(tx, { ...ask, parked: undefined });
    return await findAnswer(tx, seq);
  });
}
