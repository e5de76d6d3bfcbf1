import { FAILURE_KINDS } from "../agents/registry/failure.ts";
import { byId } from "../agents/registry/id_list.ts";
import { DEAD_STATES } from "../agents/registry/states.ts";
import type { AgentRow } from "../agents/status/overview.ts";
import { stateRank } from "../agents/status/state_style.ts";
import type { OpenAsk } from "../ops/asks/list.ts";
import type { Message } from "../threads/message.ts";
import { type Group, shownAgents, shownAsks, type State } from "./state.ts";

/** A row that can be selected. Its key is its own for as long as it exists, wherever it moves. */
export type Row =
  & { key: string }
  & (
    | { type: "agent"; agent: AgentRow }
    | { type: "ask"; ask: OpenAsk }
    | { type: "group"; group: Group; agents: AgentRow[]; isOpen: boolean }
  );

/** What needs the person, and all other agents. The selection moves through both as through one list. */
export type Lists = Record<"queue" | "agents", Row[]>;

/** Whether an agent's program has ended, cleanly or not. */
export function isDead({ state, failure, dead }: AgentRow): boolean {
  return DEAD_STATES.includes(state) || dead === true || failure === "crash";
}

/**
 * The rows of both lists. While the queue has more than `room` rows, the agents with the commonest failure share one.
 * The monitor has a single list, in the order of `list`.
 */
export function listsOf(state: State, room: number): Lists {
  const agents = shownAgents(state);
  if (state.view === "monitor") return { queue: [], agents: agents.map(agentRow) };
  const failed = FAILURE_KINDS.map((kind) => ({ kind, members: agents.filter(({ failure }) => failure === kind) }))
    .sort((a, b) => stateRank({ state: "", failure: a.kind }) - stateRank({ state: "", failure: b.kind }));
  const sound = agents.filter(({ failure }) => !failure).sort(byId);
  const waiting = [
    ...sound.filter((agent) => agent.state === "blocked").sort((a, b) => a.updated - b.updated).map(agentRow),
    ...shownAsks(state).map((ask): Row => ({ key: askKey(ask), type: "ask", ask })),
  ];
  const grouped = new Set<Group>();
  let length = waiting.length + agents.length - sound.length;
  for (const { kind, members } of failed.toSorted((a, b) => b.members.length - a.members.length)) {
    if (length <= room || members.length < 2) break;
    grouped.add(kind);
    length -= members.length - 1;
  }
  const failures = failed.flatMap(({ kind, members }) =>
    grouped.has(kind) ? groupRows(state, kind, members.sort(byId)) : members.sort(byId).map(agentRow)
  );
  // Not the newest first: busy agents would change places at every tool call.
  const live = sound.filter((agent) => agent.state !== "blocked" && !isDead(agent))
    .sort((a, b) => liveRank(a) - liveRank(b));
  const dead = sound.filter(isDead);
  // A search finds the dead too.
  const rest = state.filter ? dead.map(agentRow) : groupRows(state, "dead", dead);
  return { queue: [...failures, ...waiting], agents: [...live.map(agentRow), ...rest] };
}

/** The key of an agent's row. */
export function agentKey(id: string): string {
  return `agent ${id}`;
}

/** The selected agent, if it passes the filter. Its row may be out of sight. */
export function selectedAgent(state: State): AgentRow | undefined {
  return shownAgents(state).find(({ id }) => agentKey(id) === state.selected);
}

/** The selected ask, if it is open and passes the filter. */
export function selectedAsk(state: State): Message | undefined {
  return shownAsks(state).find((ask) => askKey(ask) === state.selected);
}

/** What the person knows the selected row as, even when it has gone. */
export function selectedName({ selected = "" }: State): string {
  return selected.replace(/^agent /, "");
}

function askKey({ seq }: Message): string {
  return `ask #${seq}`;
}

function agentRow(agent: AgentRow): Row {
  return { key: agentKey(agent.id), type: "agent", agent };
}

function groupRows(state: State, group: Group, agents: AgentRow[]): Row[] {
  if (agents.length === 0) return [];
  const isOpen = state.unfolded.includes(group);
  return [{ key: `the ${group} group`, type: "group", group, agents, isOpen }, ...isOpen ? agents.map(agentRow) : []];
}

/** An answer that waits to be read comes before work under way. */
function liveRank(agent: AgentRow): number {
  return agent.state === "done" ? -1 : stateRank(agent);
}
