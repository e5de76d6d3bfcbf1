import { BusError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import { type Destination, threadToWrite } from "./destination.ts";
import type { Draft, Message } from "./message.ts";
import { appendMessage } from "./messages.ts";

/** Writes a message into a thread. */
export function post(store: Store, destination: Destination, draft: Draft): Promise<Message> {
  const body = draft.body.trim();
  if (!body) throw new BusError("empty_message", "the message is empty", { hint: "give its text, or - to read stdin" });
  return store.transact(async (tx) => appendMessage(tx, await threadToWrite(tx, destination), { ...draft, body }));
}
