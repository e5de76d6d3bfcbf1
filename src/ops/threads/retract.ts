import { agentBehind } from "../../agents/identity/agent_behind.ts";
import { sign } from "../../agents/identity/naming.ts";
import { readBeliefs, saveBeliefs, withoutSeqs } from "../../agents/registry/beliefs.ts";
import { findAnswer, findAsk } from "../../threads/asks/asks.ts";
import { threadToRead } from "../../threads/destination.ts";
import { eventWithSeq, factWithKey } from "../../threads/facts/find_event.ts";
import { parseKey } from "../../threads/facts/key.ts";
import { withdrawEvent } from "../../threads/facts/withdraw.ts";
import type { Message } from "../../threads/message.ts";
import { withdrawAsk } from "../asks/answer.ts";
import type { Context } from "../context.ts";
import { authorOf, destinationFor, type ThreadInput } from "./author.ts";
import { bodyOf } from "./post.ts";

/** What to withdraw. */
export interface RetractInput extends ThreadInput {
  /** The key of a fact in the caller's thread, or the number of an event or an open ask in any thread. */
  target: string | number;
  why?: string;
}

/** A message that was withdrawn, and the message that records this. */
export interface Retracted {
  withdrawn: Message;
  withdrawal: Message;
}

/** Withdraws a fact, an event or an ask. Throws `unknown_fact`, `unknown_event`, `already_ended` or `already_answered`. */
export async function retract(context: Context, input: RetractInput): Promise<Retracted> {
  const { store } = context;
  const author = await authorOf(context, input);
  const why = (await bodyOf(input.why ?? "", "--why")).trim();
  const target = typeof input.target === "number" ? input.target : parseKey(input.target);
  if (typeof target === "number") {
    const isAsk = await store.read(async (reader) => await findAsk(reader, target) ?? await findAnswer(reader, target));
    if (isAsk) return await withdrawAsk(context, author, { seq: target, why });
  }
  const destination = await destinationFor(context, author);
  // A search is too slow for the writers' lock. A key is looked up under it, since it may name another fact by then.
  const find = typeof target === "string" ? { key: target } : {
    event: await store.read(async (reader) => eventWithSeq(reader, await threadToRead(reader, destination), target)),
  };
  const paneName = author.paneName();
  return await store.transact(async (tx) => {
    const withdrawn = find.event ?? await factWithKey(tx, await threadToRead(tx, destination), find.key);
    const withdrawal = await withdrawEvent(tx, withdrawn, { by: author.holder, why });
    const agent = await agentBehind(tx, context, input.as);
    if (agent) saveBeliefs(tx, agent.id, withoutSeqs(await readBeliefs(tx, agent.id), [withdrawn.seq]));
    sign(tx, paneName);
    return { withdrawn, withdrawal };
  });
}
