import { type Agent, beginsWithPrompt } from "../registry/agent.ts";
import { DEAD_STATES, FAILED, isOneOf } from "../registry/states.ts";

/** Which agents a wait is for, and in which states. */
export interface WaitRequest {
  ids: string[];
  /** Also every agent whose id starts with this. */
  prefix?: string;
  /** The agents that `prefix` does not stand for. */
  except?: string[];
  /** `failed` also stands for any failure. */
  states: string[];
  /** Every one of the agents must get there, though not all at once. */
  all?: boolean;
  /** Only a report made after the wait began counts. */
  edge?: boolean;
  /** A report made after this journal position counts too, even if the state has changed again. */
  since?: number;
  /** Only the end of a turn that began after `since` counts, and not one that is known to have had another prompt. */
  prompt?: string;
  timeoutMs?: number;
}

/** How a wait ended. */
export interface Waited {
  /** The agent that ended it. */
  agent: Agent;
  /** The wait was over when it began. */
  already: boolean;
  /** Every awaited agent that was in a wanted state at that moment, or with `all` each as it got there. */
  matched: Agent[];
}

/** Whether the wait is for the agent `id`. */
export function isTarget(request: WaitRequest, id: string): boolean {
  return request.ids.includes(id) ||
    (!!request.prefix && id.startsWith(request.prefix) && !request.except?.includes(id));
}

/** The agent as it was when it last had one of the wanted states, if that was after journal position `cursor`. */
export function reachedSince(agent: Agent, states: string[], cursor: number): Agent | undefined {
  const reached = agent.reached.findLast(([state, position]) => position > cursor && isOneOf(state, states));
  const { lastFailure } = agent;
  if (lastFailure && lastFailure.position > cursor && states.includes(FAILED)) {
    return { ...agent, state: reached?.[0] ?? agent.state, failure: lastFailure };
  }
  // The failure that came with that state may have been cleared since.
  const failure = agent.failure ?? (lastFailure?.position === reached?.[1] ? lastFailure : undefined);
  return reached && { ...agent, state: reached[0], ...(failure && { failure }) };
}

/** When a blocked agent is next announced to waiters after `now`: at each full period since its report. */
export function nextAnnouncement(agent: Agent, period: number, now: number): number {
  if (agent.state !== "blocked" || period === Infinity) return Infinity;
  const silent = now - agent.updated;
  return silent < 0 ? now + period : now + period - silent % period;
}

/** Follows the awaited agents change by change, and counts those that have had a wanted state. */
export class Tally {
  readonly #request: WaitRequest;
  readonly #agents = new Map<string, Agent>();
  readonly #matched = new Map<string, Agent>();

  constructor(request: WaitRequest) {
    this.#request = request;
  }

  /** The registered agents that are still awaited. If all were stopped, they stay, so that the wait ends at their death. */
  get outstanding(): Agent[] {
    const unmatched = [...this.#agents.values()].filter(({ id }) => !this.#matched.has(id));
    const wanted = unmatched.filter((agent) => !this.#isExcused(agent));
    return wanted.length > 0 || this.#matched.size > 0 ? wanted : unmatched;
  }

  /** The ids of all that are still awaited, registered or not. */
  get pending(): string[] {
    const named = this.#request.ids.filter((id) => !this.#matched.has(id));
    return [...new Set([...named, ...this.outstanding.map(({ id }) => id)])];
  }

  /** Whether each agent that is awaited by name has a record. */
  get allRegistered(): boolean {
    return this.#request.ids.every((id) => this.#agents.has(id) || this.#matched.has(id));
  }

  /** Takes the records as the wait finds them. */
  start(agents: Agent[]): Waited | undefined {
    this.#replace(agents);
    const { edge, since = Infinity } = this.#request;
    const already = edge ? undefined : this.#match(agents.filter((agent) => this.#fits(agent)));
    return already ? { ...already, already: true } : this.catchUp(agents, since);
  }

  /** Takes fresh records in place of the changes after `cursor`. Each remembers when it last had each state. */
  catchUp(agents: Agent[], cursor: number): Waited | undefined {
    this.#replace(agents);
    const { states, prompt } = this.#request;
    const after = (agent: Agent): number => Math.max(cursor, prompt === undefined ? 0 : agent.turn?.position ?? 0);
    const reached = agents.flatMap((agent) => reachedSince(agent, states, after(agent)) ?? []);
    return this.#match(reached.filter((agent) => this.#fits(agent)));
  }

  /** Takes a report, or the re-announcement of one. */
  report(agent: Agent): Waited | undefined {
    this.#agents.set(agent.id, agent);
    return this.#match(this.#fits(agent) ? [agent] : []);
  }

  /** Takes a crash. The agent has reported no state, so it ends only a wait for a failure. */
  crashed(agent: Agent): Waited | undefined {
    this.#agents.set(agent.id, agent);
    return this.#request.states.includes(FAILED) ? this.#match([agent]) : undefined;
  }

  /** Takes a removal. It ends no wait by itself. */
  remove(id: string): void {
    this.#agents.delete(id);
  }

  /** Takes the proof that some agents have died, which ends a wait for a dead state, and is shown as that. */
  died(agents: Agent[]): Waited | undefined {
    const state = DEAD_STATES.find((dead) => this.#request.states.includes(dead));
    const news = agents.filter((agent) => agent.state !== state);
    return state ? this.#match(news.map((agent) => ({ ...agent, state }))) : undefined;
  }

  get #hasExcused(): boolean {
    return [...this.#agents.values()].some((agent) => this.#isExcused(agent) && !this.#matched.has(agent.id));
  }

  #replace(agents: Agent[]): void {
    this.#agents.clear();
    for (const agent of agents) this.#agents.set(agent.id, agent);
  }

  /** Nobody waits for all of a prefix in order to hear from a worker that was stopped, unless it is of its end. */
  #isExcused({ id, stopped }: Agent): boolean {
    const { all, ids, states } = this.#request;
    return Boolean(all && stopped) && !ids.includes(id) && !states.some((state) => DEAD_STATES.includes(state));
  }

  #fits({ state, turn, failure }: Agent): boolean {
    const { states, prompt, since = 0 } = this.#request;
    const isWanted = isOneOf(state, states) || (failure !== undefined && states.includes(FAILED));
    if (!isWanted || prompt === undefined) return isWanted;
    return turn !== undefined && turn.position > since &&
      (turn.prompt === undefined || beginsWithPrompt(turn.prompt, prompt));
  }

  #match(agents: Agent[]): Waited | undefined {
    const byRegistration = (a: Agent, b: Agent): number => a.registered - b.registered;
    for (const each of agents) if (!this.#matched.has(each.id)) this.#matched.set(each.id, each);
    // With no new match, it is the stop of the last one out that ends the wait.
    const agent = agents.toSorted(byRegistration)[0] ?? [...this.#matched.values()].findLast(() => this.#hasExcused);
    if (!agent || (this.#request.all && (this.outstanding.length > 0 || !this.allRegistered))) return undefined;
    const matched = [...this.#matched.values(), ...this.outstanding.filter((other) => this.#fits(other))];
    return { agent, already: false, matched: matched.sort(byRegistration) };
  }
}
