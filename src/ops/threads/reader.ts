import { agentBehind } from "../../agents/identity/agent_behind.ts";
import { hearsNews } from "../../agents/registry/agent.ts";
import { believe, believes, readBeliefs } from "../../agents/registry/beliefs.ts";
import { describeError } from "../../platform/errors.ts";
import { ifInTime } from "../../platform/timers.ts";
import { stands } from "../../threads/facts/marks.ts";
import type { Message } from "../../threads/message.ts";
import type { Context } from "../context.ts";

// Reading must work while a suspended writer holds the store.
const RECORD_MS = 2000;

/** If the caller is an agent that hears news, records the standing events that it reads, so that it hears when they end. */
export async function noteRead(context: Context, as: string | undefined, messages: Message[]): Promise<void> {
  const events = messages.filter(stands);
  if (events.length === 0) return;
  const { store } = context;
  const id = await store.read(async (reader) => {
    const agent = await agentBehind(reader, context, as);
    const beliefs = agent && hearsNews(agent) && await readBeliefs(reader, agent.id);
    return beliefs && events.some(({ seq }) => !believes(beliefs, seq)) ? agent.id : undefined;
  });
  if (id === undefined) return;
  const record = (late: AbortSignal): Promise<string> =>
    store.withSignal(late).transact((tx) => believe(tx, id, events)).then(() => "", describeError);
  const failure = await ifInTime(record, RECORD_MS) ?? "the store is busy";
  if (failure) context.warn(`warning: you will not be told if one of these events ends: ${failure}`);
}
