import { askerIsWaiting, openAsks } from "../../threads/asks/asks.ts";
import type { Message } from "../../threads/message.ts";
import type { Context } from "../context.ts";
import { type Json, messageJson } from "../threads/json.ts";

/** An ask that has no answer yet. */
export interface OpenAsk extends Message {
  /** Its asker is waiting for the answer right now. */
  waiting: boolean;
}

/** The open asks, oldest first. */
export async function listAsks({ store, env }: Context): Promise<OpenAsk[]> {
  const now = store.now();
  return (await store.read(openAsks)).map((ask) => ({ ...ask.message, waiting: askerIsWaiting(ask, now, env) }));
}

/** An open ask as `--json` shows it. */
export function askJson(ask: OpenAsk): Json {
  return { ...messageJson(ask), Waiting: ask.waiting };
}
