import type { Scope } from "../agents/status/overview.ts";
import { followAgents } from "../ops/agents/list.ts";
import type { Context } from "../ops/context.ts";
import { leaseStatus } from "../ops/leases/status.ts";
import { previewAgent } from "../ops/panes/show.ts";
import { threadOverview } from "../ops/threads/overview.ts";
import { describeError } from "../platform/errors.ts";
import type { Topic } from "../store/table.ts";
import { type Data, selectedAgent, type State } from "./state.ts";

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

/** The agents in scope, which both views show. */
export async function agentSource(context: Context, scope: Scope): Promise<Source> {
  const agents = await followAgents(context, scope);
  return { topic: "agents", everyMs: 1000, read: async () => ({ agents: await agents() }) };
}

/** What the board shows besides the agents. */
export function boardSources(context: Context): Source[] {
  return [
    { topic: "leases", everyMs: 1000, read: async () => ({ leases: await leaseStatus(context) }) },
    {
      topic: "threads",
      everyMs: 1000,
      subject: (state) => state.thread,
      read: (state) => threadOverview(context, state.thread),
    },
    {
      topic: "agents",
      everyMs: 400,
      subject: (state) => state.previewing && state.agent,
      read: (state) => readPreview(context, state),
    },
  ];
}

async function readPreview(context: Context, state: State): Promise<Partial<Data>> {
  const agent = state.previewing ? selectedAgent(state) : undefined;
  return { screen: agent && { agent: agent.id, text: await previewAgent(context, agent).catch(describeError) } };
}
