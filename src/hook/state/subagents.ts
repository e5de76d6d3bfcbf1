// An agent's state is that of all its work, its subagents' included.
//
// | Its own turn | Its subagents                          | State                  |
// | ------------ | -------------------------------------- | ---------------------- |
// | any          | one has a dialog open                  | blocked                |
// | runs         | any                                    | as its own events say  |
// | has ended    | one works, or its result is yet unread | working                |
// | has ended    | none is left                           | as its own turn ended  |
import { type Agent, isInTurn, promptDigest } from "../../agents/registry/agent.ts";
import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import { outstanding, type Subagent, waitingFor } from "../../agents/registry/subagents.ts";
import type { AgentEvent, HookEvent, SubagentNews, SubagentTracking } from "../../harnesses/harness.ts";
import type { Transition } from "./transition.ts";

const ITSELF = "";
const UNNAMED = "?";
const MAX_ENDED = 24;

/** What an event does to a record. With no `change`, only the memory is new. */
export interface Outcome {
  change?: Transition;
  memory: SessionMemory;
}

/** The agent's record before an event, and the time. */
export interface Before {
  agent: Agent | undefined;
  now: number;
}

/** Amends the outcome of the agent's own event by what its subagents do. */
export function withSubagents(
  { agentEvent, subagents: news }: Pick<HookEvent, "agentEvent" | "subagents">,
  { change, memory }: Outcome,
  { agent, now }: Before,
): Outcome {
  if (agentEvent.type === "start" || agentEvent.type === "end") {
    return { change, memory: { ...memory, subagents: undefined, askers: undefined, ending: undefined } };
  }
  const hadEnded = isInTurn(agent?.state) && memory.ending !== undefined;
  if (!change || (agentEvent.type === "stop" && agentEvent.echo && hadEnded)) return { memory };
  // A reminder must not make a subagent's dialog pass for the agent's own.
  if (agentEvent.type === "blocked" && agentEvent.reminder && askersOf(agent).length > 0) return { change, memory };

  const subagents = afterNews(memory.subagents ?? [], news ?? {});
  const open = outstanding(subagents);
  // Nobody can type a prompt while a dialog is open.
  const others = agentEvent.type === "prompt" && agentEvent.typed
    ? []
    : askersOf(agent).filter((id) => id !== ITSELF && !news?.read?.includes(id));
  const waits = !isInTurn(change.state ?? undefined) && open.length + others.length > 0;
  const ending = waits
    ? { state: change.state!, message: change.message ?? "", failure: change.failure ?? undefined, at: now }
    : undefined;
  const askers = agentEvent.type === "blocked" ? [...others, ITSELF] : others;
  const next = {
    ...memory,
    subagents,
    askers,
    ending: agentEvent.type === "blocked" && hadEnded ? memory.ending : ending,
  };
  if (others.length > 0 && agentEvent.type !== "blocked") return { memory: next };
  if (waits) return { change: waitingFor(open), memory: next };
  return { change: hadEnded ? { ...change, message: change.message ?? memory.task ?? "" } : change, memory: next };
}

/** The outcome of a subagent's event. Undefined if it changes nothing, as with most tool calls. */
export function afterSubagentEvent(
  { agentEvent, subagent: { id, log } }: { agentEvent: AgentEvent; subagent: NonNullable<HookEvent["subagent"]> },
  tracking: SubagentTracking | undefined,
  { agent, now }: Before,
): Outcome | undefined {
  if (!agent?.memory || agent.state === "ended") return undefined;
  const { memory } = agent;
  const ending = isInTurn(agent.state)
    ? memory.ending
    : { state: agent.state, message: agent.message ?? "", failure: agent.failure, at: now };
  const known = memory.subagents?.find((each) => each.id === id)?.status;
  const status = tracking ? statusAfter(agentEvent, known, Boolean(tracking.wakeAgent && ending)) : known;
  const asked = askersOf(agent).includes(id);
  const asks = agentEvent.type === "blocked";
  if (status === known && !asks && !memory.askers?.includes(id)) return undefined;

  const rest = (memory.subagents ?? []).filter((each) => each.id !== id && each.id !== UNNAMED);
  const subagents = tracking && status ? trimmed([...rest, { id, status, log }]) : memory.subagents;
  const askers = [...askersOf(agent).filter((each) => each !== id), ...asks ? [id] : []];
  const next = { ...memory, subagents, askers, ending };
  if (asks) return { change: { state: "blocked", message: promptDigest(agentEvent.message) }, memory: next };
  if (agent.state === "blocked" && (askers.length > 0 || !asked)) return { memory: next };
  if (!ending) return { change: asked ? { state: "working", message: memory.task ?? "" } : undefined, memory: next };
  const open = outstanding(subagents);
  if (open.length > 0) return { change: waitingFor(open), memory: next };
  const { state, message, failure } = agentEvent.type === "interrupt"
    ? { state: "idle", message: "interrupted", failure: undefined }
    : ending;
  return {
    change: isInTurn(agent.state) ? { state, message, failure } : undefined,
    memory: { ...next, ending: undefined },
  };
}

/** Whatever ended `blocked` without a hook, such as `approve` or the screen check, closed the dialogs too. */
function askersOf(agent: Agent | undefined): string[] {
  return agent?.state === "blocked" ? agent.memory?.askers ?? [] : [];
}

function statusAfter(
  { type }: AgentEvent,
  known: Subagent["status"] | undefined,
  wakesAgent: boolean,
): Subagent["status"] | undefined {
  if (type === "child" || type === "prompt" || type === "tool") return "running";
  if (type === "stop") return wakesAgent && known && known !== "ended" ? "due" : "ended";
  return type === "interrupt" ? "ended" : known;
}

function afterNews(known: Subagent[], { started, expected, ended = [], read = [], running }: SubagentNews): Subagent[] {
  const begun = [...running ?? [], ...started ? [started] : []];
  // Results are handed over in order, so one that is due comes before that of any subagent which still runs.
  const unread = running?.length ? [] : known.filter(({ id }) => !read.includes(id) && !begun.includes(id));
  const kept = unread.map((each): Subagent => {
    if (expected === "resumed" && each.log) return { ...each, status: "running" };
    // A subagent that ends during the agent's last reply is off the list, and its result follows the stop.
    return (running || ended.includes(each.id)) && each.status === "running" ? { ...each, status: "due" } : each;
  });
  const unnamed: Subagent[] = expected && !kept.some(({ id }) => id === UNNAMED)
    ? [{ id: UNNAMED, status: "due" }]
    : [];
  return [...kept, ...begun.map((id): Subagent => ({ id, status: "running" })), ...unnamed];
}

/** Ended subagents are kept for a while, since the agent can give them more to do. */
function trimmed(subagents: Subagent[]): Subagent[] {
  return [...subagents.filter(({ status }) => status === "ended").slice(-MAX_ENDED), ...outstanding(subagents)];
}
