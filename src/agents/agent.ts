import type { PaneRef } from "../panes/pane.ts";
import { byteLength, MAX_BODY, tooLarge } from "../platform/limits.ts";

/** The states that muxbus knows by name. Any other string is a valid state too. */
export const STATES: readonly string[] = ["idle", "working", "blocked", "done", "ended", "unknown"];

const TEXT_FIELDS = ["message", "agent", "pane", "cwd", "session"] as const;
const STATES_REMEMBERED = 12;

/** The fields of an agent that every client of the bus sees. */
export interface AgentFields {
  id: string;
  state: string;
  message: string | null;
  /** The kind of program, such as `claude`. */
  agent: string | null;
  /** The bare id of its pane. */
  pane: string | null;
  cwd: string | null;
  /** The program's own session id, for `resume`. */
  session: string | null;
}

/** An agent's stored record. */
export interface Agent extends AgentFields {
  /** When it last reported, in epoch milliseconds. */
  updated: number;
  /** The journal position of its first report. */
  registered: number;
  /** The journal position at which it last had each recent state, oldest first. */
  reached: [state: string, position: number][];
  /** Which server's pane `pane` is. Absent when a client gave only the id. */
  place?: PaneRef;
}

/** An agent as the socket protocol and `--json` show it. */
export interface AgentJson extends AgentFields {
  /** Epoch seconds. */
  updated: number;
}

/** A change to a record. An absent or null field keeps its value, and "" clears it. */
export interface Report extends Partial<Record<typeof TEXT_FIELDS[number] | "state", string | null>> {
  id: string;
  place?: PaneRef | null;
}

/** The record after `report`, which stands at `position` in the journal. */
export function mergeReport(old: Agent | undefined, report: Report, position: number, now: number): Agent {
  const state = report.state || old?.state || "unknown";
  const earlier = (old?.reached ?? []).filter(([name]) => name !== state).slice(1 - STATES_REMEMBERED);
  const agent: Agent = {
    message: null,
    agent: null,
    pane: null,
    cwd: null,
    session: null,
    registered: position,
    ...old,
    id: report.id,
    state,
    updated: now,
    reached: [...earlier, [state, position]],
  };
  for (const field of TEXT_FIELDS) agent[field] = (report[field] ?? agent[field]) || null;
  if (report.place) [agent.place, agent.pane] = [report.place, report.place.id];
  else if (agent.place?.id !== agent.pane) delete agent.place;
  const size = byteLength([agent.id, state, ...TEXT_FIELDS.map((field) => agent[field])].join(""));
  if (size > MAX_BODY) throw tooLarge(`the record of ${agent.id}`, MAX_BODY);
  return agent;
}

/** The public form of a record. */
export function agentJson({ id, state, message, agent, pane, cwd, session, updated }: Agent): AgentJson {
  return { id, state, message, agent, pane, cwd, session, updated: updated / 1000 };
}
