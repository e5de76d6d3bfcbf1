import type { Env } from "../../platform/env.ts";
import type { Store } from "../../store/store.ts";
import type { Key } from "../../store/table.ts";
import { type AgentDetail, type Params, recordJson } from "../api/methods.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import type { Agent } from "../registry/agent.ts";
import { storedAgent, sweepAgents } from "../registry/records.ts";
import { findFormer, findLaunch, type LaunchRecord, listFormer, sweepFormer } from "./launch_records.ts";

/** The agents of a bus. Only the store of this process has launch records, and a daemon elsewhere gives none. */
export type LaunchApi = RegistryApi & { readonly isLocal: boolean };

/** All that is still known of an agent. */
export interface KnownAgent {
  /** Its record, or else its last one. */
  agent: AgentDetail;
  isRegistered: boolean;
  launch?: LaunchRecord;
  /** Its session never had a turn, so its program has saved nothing to resume. */
  isBlank: boolean;
}

/** What is known of the agent `id`, even if its record has expired or was removed. */
export async function findKnown(api: LaunchApi, id: string): Promise<KnownAgent | undefined> {
  const registered = await api.find(id);
  if (!api.isLocal) return registered && { agent: registered, isRegistered: true, isBlank: false };
  const { store, env } = api.registry;
  return await store.read(async (reader) => {
    const last = await storedAgent(reader, id) ?? (await findFormer(reader, id, env))?.agent;
    if (!last) return undefined;
    const launch = await findLaunch(reader, id);
    const agent = registered ?? recordJson(last, true);
    return { agent, isRegistered: registered !== undefined, launch, isBlank: isBlank(last, launch) };
  });
}

/** The records of the registered agents, and the last ones of those whose records expired before a clean exit. */
export async function listKnown(api: LaunchApi): Promise<AgentDetail[]> {
  if (!api.isLocal) return await api.agents();
  const { store, env, policy } = api.registry;
  while (await store.transact((tx) => sweepAgents(tx, policy)));
  const registered = await api.agents();
  const ids = new Set(registered.map(({ id }) => id));
  const expired = (await store.read((reader) => listFormer(reader, env)))
    .filter(({ agent, removed }) => !removed && !ids.has(agent.id) && (agent.state !== "ended" || agent.dead));
  return [...expired.map(({ agent }) => recordJson(agent, true)), ...registered];
}

/** What a report must carry to give an agent its record back, if it has none. */
export function restoredFields({ agent: { agent, cwd, session, lead }, isRegistered }: KnownAgent): Params {
  return isRegistered ? {} : { agent, cwd, session, lead };
}

/** Frees what is kept of the agents that have been gone for as long as the history lasts. */
export async function sweepLaunches(store: Store, env: Env): Promise<void> {
  let start: Key | undefined;
  do {
    start = await store.transact((tx) =>
      sweepFormer(tx, { start, env, isRegistered: async (id) => await storedAgent(tx, id) !== undefined })
    );
  } while (start);
}

function isBlank({ session, registered, turn }: Agent, launch: LaunchRecord | undefined): boolean {
  const began = launch?.began;
  // A record that was made after the start does not know of the turns before it.
  return began?.session === session && registered <= began.position + 1 && (turn?.position ?? 0) <= began.position;
}
