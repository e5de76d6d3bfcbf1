import type { Identity } from "../../agents/identity/identity.ts";
import { BusError } from "../../platform/errors.ts";
import { formatClock } from "../../platform/local_time.ts";
import type { Transaction } from "../../store/table.ts";
import { findThread, openThreadOrGlobal } from "../catalog.ts";
import { describeEnded, type Message } from "../message.ts";
import { appendMessage } from "../messages.ts";
import { endingOf, endStatement, findStatement } from "./facts.ts";
import { isWithdrawal } from "./marks.ts";

/** Withdraws an event, and returns the event that records this: in its thread or, if that is closed, in `global`. */
export async function withdrawEvent(
  tx: Transaction,
  event: Message,
  { by, why }: { by: Identity; why: string },
): Promise<Message> {
  if (isWithdrawal(event)) {
    throw new BusError("already_ended", `#${event.seq} is itself the withdrawal of #${event.ends}`, {
      hint: "to take it back, post the event again",
    });
  }
  const statement = await findStatement(tx, event.seq) ?? { message: event };
  const ending = endingOf(statement, tx.now);
  if (ending) {
    const when = `${describeEnded(ending)} at ${formatClock(ending.at)}`;
    throw new BusError("already_ended", `#${event.seq} no longer stands: ${when}`, {
      hint: "see `muxbus thread facts`",
    });
  }
  const thread = await openThreadOrGlobal(tx, event.thread);
  const message = appendMessage(tx, thread, { kind: "event", by, body: why, ends: event.seq });
  const { at, seq } = message;
  await endStatement(tx, await findThread(tx, event.thread), statement, { how: "withdrawn", at, seq, by, why });
  return message;
}
