import type { Reader } from "../../store/table.ts";
import type { Message } from "../message.ts";
import { endingOf, FACTS, withdrawnAmong } from "./facts.ts";

/** `messages`, with `ended` set on each event that no longer stands. */
export async function markEnded(reader: Reader, messages: Message[]): Promise<Message[]> {
  const plain = messages.filter(({ kind, key }) => kind === "event" && key === undefined);
  const withdrawn = await withdrawnAmong(reader, plain.map(({ seq }) => seq));
  return await Promise.all(messages.map(async (message): Promise<Message> => {
    const statement = message.key === undefined
      ? withdrawn.find((each) => each.message.seq === message.seq)
      : await reader.get(FACTS, [message.seq]) ?? { message, ending: { how: "removed" as const, at: message.at } };
    const ending = statement && endingOf(statement, reader.now);
    return ending ? { ...message, ended: { how: ending.how, seq: ending.seq } } : message;
  }));
}

/** Whether a message that {@link markEnded} has seen is an event that says something which still stands. */
export function stands(message: Message): boolean {
  return message.kind === "event" && !message.ended && !isWithdrawal(message);
}

/** Whether a message only withdraws another. */
export function isWithdrawal({ ends, key }: Message): boolean {
  return ends !== undefined && key === undefined;
}
