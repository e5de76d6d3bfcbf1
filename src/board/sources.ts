import type { AgentRow, Scope } from "../agents/status/overview.ts";
import { agentHistory } from "../ops/agents/history.ts";
import { followAgents } from "../ops/agents/list.ts";
import { faultOf, lastResult } from "../ops/agents/result.ts";
import type { Context } from "../ops/context.ts";
import { leaseStatus } from "../ops/leases/status.ts";
import { previewAgent } from "../ops/panes/show.ts";
import { threadOverview } from "../ops/threads/overview.ts";
import { DAY } from "../platform/duration.ts";
import { describeError } from "../platform/errors.ts";
import type { Topic } from "../store/table.ts";
import { detailOf } from "./detail.ts";
import type { Data, State } from "./state.ts";

const HISTORY = { since: DAY, limit: 1000 };

/** One part of what a view shows. Each is read on its own, so a slow pane holds up nothing else. */
export interface Source {
  /** The doorbell after which to read it again, if any. */
  topic?: Topic;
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
export function boardSources(context: Context, scope: Scope): Source[] {
  return [
    { topic: "leases", everyMs: 1000, read: async () => ({ leases: await leaseStatus(context) }) },
    {
      topic: "threads",
      everyMs: 1000,
      subject: (state) => state.thread,
      read: (state) => threadOverview(context, state.thread),
    },
    {
      everyMs: 400,
      subject: (state) => versionOf(agentFor(state, "screen")),
      read: (state) => readScreen(context, state),
    },
    {
      everyMs: 5000,
      subject: (state) => versionOf(agentFor(state, "result")),
      read: (state) => readResult(context, state),
    },
    {
      everyMs: 5000,
      subject: ({ page }) => page?.type === "history" && (page.agent ?? true),
      read: (state) => readHistory(context, scope, state),
    },
  ];
}

function agentFor(state: State, type: "screen" | "result"): AgentRow | undefined {
  const detail = detailOf(state);
  return detail?.type === type ? detail.agent : undefined;
}

function versionOf(agent: AgentRow | undefined): string | undefined {
  return agent && `${agent.position} ${agent.id}`;
}

async function readScreen(context: Context, state: State): Promise<Partial<Data>> {
  const agent = agentFor(state, "screen");
  if (!agent) return { screen: undefined };
  const last = state.screen?.agent === agent.id ? state.screen : undefined;
  const preview = await previewAgent(context, agent, last).catch((error: unknown) => ({ text: describeError(error) }));
  return { screen: { ...preview, agent: agent.id } };
}

async function readResult(context: Context, state: State): Promise<Partial<Data>> {
  const { id } = agentFor(state, "result") ?? {};
  if (id === undefined) return { result: undefined };
  // The next answer does not replace one that the person is in the middle of.
  if (state.page && state.result?.agent === id && state.result.text) return {};
  const notes: string[] = [];
  try {
    const result = await lastResult({ ...context, warn: (note) => notes.push(note) }, { id, agentOnly: true });
    const fault = faultOf(result);
    if (fault) notes.unshift(fault.message);
    return { result: { agent: id, text: result.text ?? "", finished: result.finished, notes } };
  } catch (error) {
    return { result: { agent: id, text: "", notes: [error instanceof Error ? error.message : describeError(error)] } };
  }
}

async function readHistory(context: Context, scope: Scope, { page, agents }: State): Promise<Partial<Data>> {
  if (page?.type !== "history") return { history: undefined };
  const which = page.agent === undefined ? { prefix: scope.prefix } : { id: page.agent };
  // Its warnings name flags of the command, which the board does not have.
  const { entries, leftOut, isCut } = await agentHistory({ ...context, warn: () => {} }, { ...HISTORY, ...which });
  const inScope = scope.session ? entries.filter(({ id }) => agents?.some((agent) => agent.id === id)) : entries;
  const notes = leftOut > 0 || isCut ? ["some entries are left out; `muxbus history` can show them"] : [];
  return { history: { agent: page.agent, entries: inScope, notes } };
}
