import { formatIdentity, type Identity } from "../../agents/identity/identity.ts";
import { fileNotice, type NoticeSettings } from "../../mentions/notice.ts";
import { dropMentionsOf, type Mention } from "../../mentions/outbox.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { formatClock } from "../../platform/local_time.ts";
import type { Notification } from "../../platform/notify.ts";
import { probeProcess, type ProcessRef } from "../../platform/process/processes.ts";
import { collapse, firstChars } from "../../platform/text.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import { openThreadOrGlobal } from "../catalog.ts";
import type { Draft, Message } from "../message.ts";
import { appendMessage } from "../messages.ts";
import { type Party, sameParty } from "./party.ts";

// How long a waiting asker has to collect its answer before it is sent as a mention after all.
const COLLECT_MS = 15_000;

const NO_APPROVAL = "it gets no answer, and that is no approval";

/** A question that nobody has answered yet. */
export interface Ask {
  message: Message;
  /** Absent if the ask was imported, or is from an earlier release. */
  asker?: Party;
  /** The asker waits for the answer until then, unless its process dies. */
  parked?: { until: number; process?: ProcessRef };
  /** The machines that have run their notify command for it. */
  notified: string[];
}

/** An answer or a withdrawal, and the mention that carries it to the asker, if the asker can be reached. */
export interface Answer {
  message: Message;
  mentions: Mention[];
}

/** An ask, with what has just closed it. */
export interface ClosedAsk extends Answer {
  ask: Ask;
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

/** Answers an ask, once, with a note in its thread. Throws `own_ask`, or what {@link whyNotOpen} gives. */
export async function answerAsk(
  tx: Transaction,
  seq: number,
  { by, party, text, ...settings }: { by: Identity; party: Party; text: string } & NoticeSettings,
): Promise<ClosedAsk> {
  const body = text.trim();
  if (!body) throw new BusError("empty_message", "the answer is empty", { hint: "give its text, or - to read stdin" });
  const ask = await requireAsk(tx, seq);
  if (isAsker(ask, party)) {
    throw new BusError("own_ask", `ask ${seq} is your own, and you cannot answer it`, {
      hint: `a person answers from another shell or the board, and \`muxbus thread retract ${seq}\` withdraws it`,
    });
  }
  const notice = `answer to your ask ${seq} (${gist(ask)}), ${describeAnswerer(party.isAgent)}: ${body}`;
  return await closeAsk(tx, ask, { kind: "note", by, body, answers: seq, byAgent: party.isAgent }, notice, settings);
}

/** Closes an ask with no answer. Its asker is told, unless it is the one who withdraws. */
export async function cancelAsk(
  tx: Transaction,
  seq: number,
  { by, party, why, ...settings }: { by: Identity; party: Party; why: string } & NoticeSettings,
): Promise<ClosedAsk> {
  const ask = await requireAsk(tx, seq);
  const reason = why && `; the reason given: ${why}`;
  const notice = `${describeWithdrawer(party.isAgent)} withdrew your ask ${seq} (${
    gist(ask)
  }); ${NO_APPROVAL}${reason}`;
  const draft: Draft = { kind: "note", by, body: why, ends: seq, byAgent: party.isAgent };
  return await closeAsk(tx, ask, draft, isAsker(ask, party) ? undefined : notice, settings);
}

function isAsker({ asker, message }: Ask, party: Party): boolean {
  return sameParty(asker ?? { names: [message.by.name], isAgent: false }, party);
}

/** Tells an asker what sort of caller has answered. */
export function describeAnswerer(isAgent: boolean | undefined): string {
  return isAgent ? "from an agent, not a person" : "not from an agent";
}

function describeWithdrawer(isAgent: boolean): string {
  return isAgent ? "(an agent, not a person)" : "(not an agent)";
}

/** Why an ask takes no answer, given the message that closed it: `already_answered` or `ask_withdrawn`. */
export function whyNotOpen(seq: number, message: Message): BusError {
  const [who, when] = [formatIdentity(message.by), `at ${formatClock(message.at)}`];
  const text = message.body && `: ${firstChars(collapse(message.body), 300)}`;
  if (message.ends === undefined) {
    return new BusError("already_answered", `ask ${seq} was already answered by ${who} ${when}${text}`);
  }
  const sort = message.byAgent === undefined ? "" : ` ${describeWithdrawer(message.byAgent)}`;
  return new BusError("ask_withdrawn", `ask ${seq} was withdrawn by ${who}${sort} ${when}${text}`, {
    hint: NO_APPROVAL,
  });
}

async function requireAsk(reader: Reader, seq: number): Promise<Ask> {
  const ask = await findAsk(reader, seq);
  if (ask) return ask;
  const answer = await findAnswer(reader, seq);
  if (answer) throw whyNotOpen(seq, answer.message);
  throw new BusError("unknown_ask", `there is no open ask ${seq}`, { hint: "see `muxbus thread asks`" });
}

async function closeAsk(
  tx: Transaction,
  ask: Ask,
  draft: Draft,
  notice: string | undefined,
  settings: NoticeSettings,
): Promise<ClosedAsk> {
  const message = appendMessage(tx, await openThreadOrGlobal(tx, ask.message.thread), draft);
  // A waiting asker drops the mention as it takes the answer. If it dies first, the answer still arrives.
  const delay = askerIsWaiting(ask, tx.now, settings.env)
    ? { ms: COLLECT_MS, reason: "it is waiting for this answer" }
    : undefined;
  const about = { seq: message.seq, thread: message.thread, author: draft.by.name };
  const mentions = notice ? await fileNotice(tx, settings, ask.message.by, { ...about, body: notice }, delay) : [];
  if (draft.ends !== undefined) await dropMentionsOf(tx, ask.message.seq);
  tx.delete(ASKS, [ask.message.seq]);
  tx.set(ANSWERS, [ask.message.seq], { message, mentions });
  return { message, mentions, ask };
}

function gist({ message }: Ask): string {
  return firstChars(collapse(message.body), 80);
}
