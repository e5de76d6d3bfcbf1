import { STATES } from "../../agents/registry/agent.ts";
import type { Results } from "../../agents/api/methods.ts";
import { readPolicy } from "../../agents/registry/policy.ts";
import { listAgents } from "../../agents/registry/records.ts";
import { socketAddress } from "../../client/address.ts";
import { Client } from "../../client/client.ts";
import { readHolds } from "../../leases/lease_store.ts";
import { setting } from "../../platform/env.ts";
import { statIfPresent } from "../../platform/files.ts";
import { busDir } from "../../store/state_dir.ts";
import type { Reader } from "../../store/table.ts";
import { openAsks } from "../../threads/asks.ts";
import { closedThreads, openThreads } from "../../threads/catalog.ts";
import { KINDS } from "../../threads/message.ts";
import type { Cli } from "../cli.ts";
import type { Completion } from "../definition.ts";
import type { Candidate } from "./shell.ts";

/** What a value can be drawn from. */
export type Source = Completion | "closed thread";

/** The values of a source as they are now. It only reads. */
export async function valuesOf(cli: Cli, source: Source): Promise<Candidate[]> {
  const plain = (values: readonly string[]): Candidate[] => values.map((value) => ({ value }));
  switch (source) {
    case "kind":
      return plain(KINDS);
    case "state":
      return plain(STATES);
    case "path":
      return [];
    case "thread":
    case "closed thread": {
      const threads = await read(cli, source === "thread" ? openThreads : closedThreads);
      if (source === "thread" && threads.length === 0) return plain(["global"]);
      return threads.map(({ id, about }) => ({ value: id, note: about }));
    }
    case "agent":
      return (await agents(cli)).map(({ id, state }) => ({ value: id, note: state }));
    case "resource":
      return (await read(cli, (reader) => readHolds(reader, cli.env)))
        .map(({ resource, holder }) => ({ value: resource, note: `held by ${holder.name}` }));
    case "ask":
      return (await read(cli, openAsks)).map(({ message }) => ({ value: String(message.seq), note: message.body }));
    default:
      return plain(source);
  }
}

async function agents(cli: Cli): Promise<{ id: string; state: string }[]> {
  // Not through `Bus`, which may ask herdr and start a daemon.
  const { path, named } = socketAddress(cli.env, cli.socketFlag);
  const client = named ? await Client.connect(path) : undefined;
  if (client) return (await client.request<Results["agent.list"]>("agent.list", {})).agents;
  return await read(cli, (reader) => listAgents(reader, readPolicy(cli.env)));
}

async function read<T>(cli: Cli, work: (reader: Reader) => Promise<T[]>): Promise<T[]> {
  // Opening a store would create it, or the directory of a shared one.
  const directory = busDir(cli.env);
  const exists = setting(cli.env, "STORE") ? statIfPresent(directory) : statIfPresent(`${directory}/store.db`)?.size;
  return exists ? await cli.store.read(work) : [];
}
