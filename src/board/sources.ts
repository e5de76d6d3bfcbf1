import type { AgentDetail } from "../agents/api/methods.ts";
import { paneOf } from "../agents/registry/agent.ts";
import { overview, type Scope } from "../agents/status/overview.ts";
import { readLeases } from "../leases/lease_store.ts";
import { peek } from "../panes/peek.ts";
import type { Env } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import type { Topic } from "../store/table.ts";
import { openAsks } from "../threads/asks.ts";
import { findThread, openThreads } from "../threads/catalog.ts";
import { KINDS } from "../threads/message.ts";
import { CEILING, readWindow } from "../threads/window.ts";
import { type Data, selectedAgent, type State } from "./state.ts";

/** Where a view reads the bus. */
export interface SourceContext {
  store: Store;
  env: Env;
  scope: Scope;
  agents(): Promise<AgentDetail[]>;
}

/** One part of what a view shows. Each is read on its own, so a slow pane holds up nothing else. */
export interface Source {
  /** The doorbell after which to read it again. */
  topic: Topic;
  /** How soon to read it again without a ring. */
  everyMs: number;
  /** What of the state it depends on. It is read again at once when that changes. */
  subject?(state: State): unknown;
  read(state: State): Promise<Partial<Data>>;
}

/** The sources of a view. */
export function sourcesFor(view: State["view"], { store, env, scope, agents }: SourceContext): Source[] {
  const agentSource: Source = {
    topic: "agents",
    everyMs: 1000,
    read: async () => ({ agents: await overview(await agents(), scope, env, store.now()) }),
  };
  if (view === "monitor") return [agentSource];
  return [
    agentSource,
    {
      topic: "leases",
      everyMs: 1000,
      read: async () => ({ leases: await store.read((reader) => readLeases(reader, env)) }),
    },
    {
      topic: "threads",
      everyMs: 1000,
      subject: (state) => state.thread,
      read: (state) => readThreads(store, state.thread),
    },
    {
      topic: "agents",
      everyMs: 400,
      subject: (state) => state.previewing && state.agent,
      read: (state) => readPreview(state, env),
    },
  ];
}

function readThreads(store: Store, id: string): Promise<Partial<Data>> {
  return store.read(async (reader) => {
    const [threads, asks, thread] = await Promise.all([openThreads(reader), openAsks(reader), findThread(reader, id)]);
    const { messages, recent, older } = await readWindow(reader, thread ? [thread] : [], [...KINDS], CEILING);
    const log = { thread: id, messages, earlier: recent + older - messages.length };
    return { threads, asks: asks.map((ask) => ask.message), log };
  });
}

async function readPreview(state: State, env: Env): Promise<Partial<Data>> {
  const agent = state.previewing ? selectedAgent(state) : undefined;
  if (!agent) return { screen: undefined };
  const place = paneOf(agent, env);
  const text = place ? await peek(place, { env, lines: 0 }).catch(describeError) : "it has no pane";
  return { screen: { agent: agent.id, text } };
}
