import { formatIdentity, type Identity } from "../../agents/identity/identity.ts";
import { fileNotice, type NoticeSettings } from "../../mentions/notice.ts";
import type { Mention } from "../../mentions/outbox.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { formatClock } from "../../platform/local_time.ts";
import type { Notification } from "../../platform/notify.ts";
import { probeProcess, type ProcessRef } from "../../platform/process/processes.ts";
import { collapse, firstChars } from "../../platform/text.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import { openThreadOrGlobal } from "../catalog.ts";
import type { Message } from "../message.ts";
import { appendMessage } from "../messages.ts";

// How long a waiting asker has to collect its answer before it is sent as a mention after all.
const COLLECT_MS = 15_000;

/** A question that nobody has answered yet. */
export interface Ask {
  message: Message;
  /** The asker waits for the answer until then, unless its process dies. */
  parked?: { until: number; process?: ProcessRef };
  /** The machines that have run their notify command for it. */
  notified: string[];
}

/** An answer, and the mention that carries it to the asker, if the asker can be reached. */
export interface Answer {
  message: Message;
  mentions: Mention[];
}

const ASKS: Table<[seq: number], Ask> = { name: "ask", topic: "threads" };

/** The answers, by their asks. */
export const ANSWERS: Table<[askSeq: number], Answer> = { name: "answer" };

/** The open asks, oldest first. */
export function openAsks(reader: Reader): Promise<Ask[]> {
  return values(reader, ASKS);
}

/** An ask, if it is still open. */
export function findAsk(reader: Reader, seq: number): Promise<Ask | undefined> {
  return reader.get(ASKS, [seq]);
}

/** Stores an open ask. */
export function saveAsk(tx: Transaction, ask: Ask): void {
  tx.set(ASKS, [ask.message.seq], ask);
}

/** The answer to an ask, if it has one. */
export function findAnswer(reader: Reader, seq: number): Promise<Answer | undefined> {
  return reader.get(ANSWERS, [seq]);
}

/** Whether the asker is waiting for the answer right now. It clears `parked` itself, a little after `until`. */
export function askerIsWaiting({ parked }: Ask, now: number, env: Env): boolean {
  return parked !== undefined && parked.until + COLLECT_MS > now &&
    !(parked.process && probeProcess(parked.process, env) === "dead");
}

/** What a person is told when an ask opens. */
export function askNotification({ seq, by, body }: Message): Notification {
  return { kind: "ask", agent: by.name, seq, text: `${by.name} asks (${seq}): ${body}` };
}

/** Answers an ask, once. The answer is a note in the ask's thread. Throws `already_answered` or `unknown_ask`. */
export async function answerAsk(
  tx: Transaction,
  seq: number,
  { by, text, env, policy }: { by: Identity; text: string } & NoticeSettings,
): Promise<Answer & { ask: Ask }> {
  const body = text.trim();
  if (!body) throw new BusError("empty_message", "the answer is empty", { hint: "give its text, or - to read stdin" });
  const ask = await findAsk(tx, seq);
  if (!ask) throw await whyNotOpen(tx, seq);
  const message = appendMessage(tx, await openThreadOrGlobal(tx, ask.message.thread), {
    kind: "note",
    by,
    body,
    answers: seq,
  });
  const question = firstChars(collapse(ask.message.body), 80);
  const mentionBody = {
    seq: message.seq,
    thread: message.thread,
    author: by.name,
    body: `answer to your ask ${seq} (${question}): ${body}`,
  };
  // A waiting asker withdraws the mention as it takes the answer. If it dies first, the answer still arrives.
  const delay = askerIsWaiting(ask, tx.now, env)
    ? { ms: COLLECT_MS, reason: "it is waiting for this answer" }
    : undefined;
  const answer = { message, mentions: await fileNotice(tx, { env, policy }, ask.message.by, mentionBody, delay) };
  tx.delete(ASKS, [seq]);
  tx.set(ANSWERS, [seq], answer);
  return { ...answer, ask };
}

async function whyNotOpen(reader: Reader, seq: number): Promise<BusError> {
  const message = (await findAnswer(reader, seq))?.message;
  if (!message) return new BusError("unknown_ask", `there is no open ask ${seq}`, { hint: "see `muxbus thread asks`" });
  const who = `${formatIdentity(message.by)} at ${formatClock(message.at)}`;
  return new BusError(
    "already_answered",
    `ask ${seq} was already answered by ${who}: ${firstChars(collapse(message.body), 300)}`,
  );
}
