import { listAgents } from "../../agents/registry/records.ts";
import type { Reader } from "../../store/table.ts";
import { askerIsWaiting, openAsks } from "../../threads/asks/asks.ts";
import { isGone } from "../../threads/asks/party.ts";
import type { Message } from "../../threads/message.ts";
import type { Context } from "../context.ts";
import { type Json, messageJson } from "../threads/json.ts";

/** An ask that has no answer yet. */
export interface OpenAsk extends Message {
  /** Its asker is waiting for the answer right now. */
  waiting?: boolean;
  /** Its asker has ended, died or been removed. */
  gone?: boolean;
}

/** The open asks, oldest first. */
export function listAsks(context: Context): Promise<OpenAsk[]> {
  return context.store.read((reader) => readAsks(reader, context));
}

/** {@link listAsks}, as a part of a larger read. */
export async function readAsks(reader: Reader, { env, policy }: Context): Promise<OpenAsk[]> {
  const asks = await openAsks(reader);
  const agents = asks.length > 0 ? await listAgents(reader, policy) : [];
  return asks.map((ask) => {
    const waiting = askerIsWaiting(ask, reader.now, env);
    // An imported ask, or one of an earlier release, is known only by its author's name.
    const { asker = { names: [], isAgent: false, agent: agents.find(({ id }) => id === ask.message.by.name)?.id } } =
      ask;
    return { ...ask.message, waiting, gone: !waiting && isGone(asker, agents, env) };
  });
}

/** An open ask as `--json` shows it. */
export function askJson(ask: OpenAsk): Json {
  return { ...messageJson(ask), Waiting: Boolean(ask.waiting), Gone: Boolean(ask.gone) };
}
