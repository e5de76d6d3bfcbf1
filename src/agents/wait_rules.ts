import type { Agent } from "./agent.ts";

/** Which agents a wait is for, and in which states. */
export interface WaitRequest {
  ids: string[];
  /** Also every agent whose id starts with this. */
  prefix?: string;
  states: string[];
  /** Only a report made after the wait began counts. */
  edge?: boolean;
  /** A report made after this journal position counts too, even if the state has changed again. */
  since?: number;
  timeoutMs?: number;
}

/** Whether the wait is for the agent `id`. */
export function isTarget(request: WaitRequest, id: string): boolean {
  return request.ids.includes(id) || (!!request.prefix && id.startsWith(request.prefix));
}

/** The agent as it was when it last had one of the wanted states, if that was after journal position `cursor`. */
export function reachedSince(agent: Agent, states: string[], cursor: number): Agent | undefined {
  const reached = agent.reached.findLast(([state, position]) => position > cursor && states.includes(state));
  return reached && { ...agent, state: reached[0] };
}

/** When a blocked agent is next announced to waiters after `now`: at each full period since its report. */
export function nextAnnouncement(agent: Agent, period: number, now: number): number {
  if (agent.state !== "blocked" || period === Infinity) return Infinity;
  const silent = now - agent.updated;
  return silent < 0 ? now + period : now + period - silent % period;
}
