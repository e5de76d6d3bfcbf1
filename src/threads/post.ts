import { paneNameOf, showName, sign } from "../agents/identity/naming.ts";
import type { Outcome, Plan } from "../mentions/dispatch.ts";
import { mentionedNames } from "../mentions/parse.ts";
import type { Env } from "../platform/env.ts";
import { BusError, describeError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/table.ts";
import { type Destination, threadToRead, threadToWrite } from "./destination.ts";
import type { Draft, Message } from "./message.ts";
import { appendMessage } from "./messages.ts";

/** A message that is in its thread. */
export interface Posted {
  message: Message;
  /** Whom it mentions. Absent if it mentions nobody. */
  plan?: Plan;
  /** Makes the first attempt to deliver the mentions. Never throws. */
  deliver(): Promise<Outcome[]>;
}

/** Where a message goes, and what else commits with it. */
export interface PostOptions {
  env: Env;
  destination: Destination;
  alongside?: (tx: Transaction, message: Message) => void | Promise<void>;
}

/** Writes a message into a thread, together with its mentions. Nothing about a mention can fail the post. */
export async function post(store: Store, draft: Draft, { env, destination, alongside }: PostOptions): Promise<Posted> {
  const body = draft.body.trim();
  if (!body) throw new BusError("empty_message", "the message is empty", { hint: "give its text, or - to read stdin" });
  const names = mentionedNames(body);
  // Most messages mention nobody, and should not pay for loading the typing code.
  const mail = names.length > 0 ? await import("../mentions/dispatch.ts") : undefined;
  const thread = mail && await store.read((reader) => threadToRead(reader, destination));
  const workspace = "workspace" in destination ? destination.workspace : thread?.workspace;
  const plan = await mail?.planMentions(store, env, { names, by: draft.by, workspace }).catch(emptyPlan);
  const mentioned = plan?.recipients.map((recipient) => recipient.address);
  const paneName = paneNameOf(draft.by, env);
  const { message, mentions } = await store.transact(async (tx) => {
    const message = appendMessage(tx, await threadToWrite(tx, destination), { ...draft, body, mentioned });
    sign(tx, paneName);
    await alongside?.(tx, message);
    const letter = { seq: message.seq, thread: message.thread, author: draft.by.name, body };
    return { message, mentions: plan && await mail?.fileMentions(tx, plan, letter) };
  });
  await showName(paneName, env);
  return { message, plan, deliver: async () => await mail?.dispatch(store, env, mentions ?? []) ?? [] };
}

function emptyPlan(error: unknown): Plan {
  const warnings = [`could not find out who is live: ${describeError(error)}`];
  return { recipients: [], unknown: [], self: [], unbounded: false, warnings };
}
