import type { Results } from "../agents/api/methods.ts";
import { listAgents } from "../agents/registry/records.ts";
import { Client } from "../client/client.ts";
import { readHolds } from "../leases/lease_store.ts";
import { setting } from "../platform/env.ts";
import { statIfPresent } from "../platform/files.ts";
import { busDir } from "../store/location.ts";
import type { Reader } from "../store/table.ts";
import { openAsks } from "../threads/asks/asks.ts";
import { closedThreads, openThreads } from "../threads/catalog.ts";
import { standingFacts } from "../threads/facts/facts.ts";
import { GLOBAL } from "../threads/thread.ts";
import type { Context } from "./context.ts";

/** What on the bus has a name that a shell can complete. */
export type NamedThing = "thread" | "closed thread" | "agent" | "resource" | "ask" | "fact";

/** A name, with a few words on what it names. */
export interface Name {
  value: string;
  note?: string;
}

/** The names of one kind of thing as they are now. A press of Tab must create no store and start no daemon. */
export async function listNames(context: Context, { of }: { of: NamedThing }): Promise<Name[]> {
  switch (of) {
    case "thread":
    case "closed thread": {
      const threads = await readIfStored(context, of === "thread" ? openThreads : closedThreads);
      if (of === "thread" && threads.length === 0) return [{ value: GLOBAL }];
      return threads.map(({ id, about }) => ({ value: id, note: about }));
    }
    case "agent":
      return (await agents(context)).map(({ id, state }) => ({ value: id, note: state }));
    case "resource":
      return (await readIfStored(context, (reader) => readHolds(reader, context.env)))
        .map(({ resource, holder }) => ({ value: resource, note: `held by ${holder.name}` }));
    case "fact": {
      const facts = await readIfStored(context, standingFacts);
      const names = facts.map(({ message: { key = "", body } }) => [key, { value: key, note: body }] as const);
      return [...new Map(names).values()];
    }
    case "ask":
      return (await readIfStored(context, openAsks))
        .map(({ message }) => ({ value: String(message.seq), note: message.body }));
  }
}

async function agents(context: Context): Promise<{ id: string; state: string }[]> {
  // Not through the registry's client, which may ask a multiplexer and start a daemon.
  const client = context.socket.named ? await Client.connect(context.socket.path) : undefined;
  if (client) return (await client.request<Results["agent.list"]>("agent.list", {})).agents;
  return await readIfStored(context, (reader) => listAgents(reader, context.policy));
}

async function readIfStored<T>({ store, env }: Context, work: (reader: Reader) => Promise<T[]>): Promise<T[]> {
  // The first read would create the store, or the directory of a shared one.
  const directory = busDir(env);
  const exists = setting(env, "STORE") ? statIfPresent(directory) : statIfPresent(`${directory}/store.db`)?.size;
  return exists ? await store.read(work) : [];
}
