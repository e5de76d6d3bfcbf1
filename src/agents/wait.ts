import { formatDuration } from "../platform/duration.ts";
import { BusError } from "../platform/errors.ts";
import { after } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import type { Reader } from "../store/table.ts";
import type { Agent } from "./agent.ts";
import type { Feed, FeedItem } from "./feed.ts";
import { journalEnd } from "./journal.ts";
import type { Policy } from "./policy.ts";
import { findAgent, listAgents } from "./records.ts";
import { isTarget, nextAnnouncement, reachedSince, type WaitRequest } from "./wait_rules.ts";

/** What a wait needs to see the registry. */
export interface WaitContext {
  store: Store;
  feed: Feed;
  policy: Policy;
}

/** How a wait ended. */
export interface Waited {
  /** The agent that ended it. */
  agent: Agent;
  /** It was in a wanted state when the wait began. */
  already: boolean;
  /** Every awaited agent that was in a wanted state at that moment. */
  matched: Agent[];
}

type Wake = FeedItem | { type: "announced"; id: string } | { type: "failed"; error: unknown };

/** Waits until one of the agents has one of the states, however briefly. Throws `timeout`, or the abort's reason. */
export async function waitForState(context: WaitContext, request: WaitRequest, signal?: AbortSignal): Promise<Waited> {
  const wakes: Wake[] = [];
  let resume = (): void => {};
  const push = (wake: Wake): void => {
    wakes.push(wake);
    resume();
  };
  const onAbort = (): void => push({ type: "failed", error: signal?.reason });
  const unfollow = await context.feed.follow({
    onItem: (item) => item.type === "changed" && !isTarget(request, item.agent.id) ? undefined : push(item),
    onError: (error) => push({ type: "failed", error }),
  });
  const cancelTimeout = after(request.timeoutMs || Infinity, () => push({ type: "failed", error: timedOut(request) }));
  let cancelAnnouncement = (): void => {};
  signal?.addEventListener("abort", onAbort);
  try {
    signal?.throwIfAborted();
    const watch = await Watch.begin(context, request);
    let waited = (request.edge ? undefined : watch.already()) ?? watch.reachedAfter(request.since ?? Infinity);
    while (!waited) {
      if (wakes.length === 0) {
        cancelAnnouncement = watch.onAnnouncement((id) => push({ type: "announced", id }));
        await new Promise<void>((resolve) => resume = resolve);
        cancelAnnouncement();
      }
      waited = await watch.take(wakes.shift()!);
    }
    return waited;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    cancelTimeout();
    unfollow();
  }
}

/** The awaited agents as of one journal position, moved forward change by change. */
class Watch {
  readonly #context: WaitContext;
  readonly #request: WaitRequest;
  #agents = new Map<string, Agent>();
  #cursor = 0;

  private constructor(context: WaitContext, request: WaitRequest) {
    this.#context = context;
    this.#request = request;
  }

  static async begin(context: WaitContext, request: WaitRequest): Promise<Watch> {
    const watch = new Watch(context, request);
    await watch.#reload();
    return watch;
  }

  already(): Waited | undefined {
    const matched = this.#matched();
    return matched[0] && { agent: matched[0], already: true, matched };
  }

  /** Calls `announce` when a blocked agent is next due to be announced again. Returns the function that cancels it. */
  onAnnouncement(announce: (id: string) => void): () => void {
    const now = this.#context.store.now();
    const [next] = this.#matched()
      .map((agent) => ({ id: agent.id, at: nextAnnouncement(agent, this.#context.policy.reannounce, now) }))
      .filter(({ at }) => at < Infinity)
      .sort((a, b) => a.at - b.at);
    return next ? after(next.at - now, () => announce(next.id)) : () => {};
  }

  async take(wake: Wake): Promise<Waited | undefined> {
    if (wake.type === "failed") throw wake.error;
    if (wake.type === "announced") return this.#wokenBy(this.#agents.get(wake.id));
    if (wake.type === "gap") return await this.#catchUp();
    if (wake.position <= this.#cursor) return undefined;
    this.#cursor = wake.position;
    if (wake.type === "removed") return void this.#agents.delete(wake.id);
    this.#agents.set(wake.agent.id, wake.agent);
    return this.#wokenBy(wake.agent);
  }

  /** The changes are no longer in the journal, but each record remembers when it last had each state. */
  async #catchUp(): Promise<Waited | undefined> {
    const cursor = this.#cursor;
    await this.#reload();
    return this.reachedAfter(cursor);
  }

  reachedAfter(cursor: number): Waited | undefined {
    const reached = [...this.#agents.values()].map((agent) => reachedSince(agent, this.#request.states, cursor));
    return this.#wokenBy(reached.find((agent) => agent));
  }

  #wokenBy(agent: Agent | undefined): Waited | undefined {
    if (!agent || !this.#request.states.includes(agent.state)) return undefined;
    this.#agents.set(agent.id, agent);
    return { agent, already: false, matched: this.#matched() };
  }

  #matched(): Agent[] {
    return [...this.#agents.values()]
      .filter((agent) => this.#request.states.includes(agent.state))
      .sort((a, b) => a.registered - b.registered);
  }

  async #reload(): Promise<void> {
    await this.#context.store.read(async (reader) => {
      this.#cursor = journalEnd(reader);
      const agents = await readTargets(reader, this.#request, this.#context.policy);
      this.#agents = new Map(agents.map((agent) => [agent.id, agent]));
    });
  }
}

async function readTargets(reader: Reader, request: WaitRequest, policy: Policy): Promise<Agent[]> {
  if (request.prefix) return (await listAgents(reader, policy)).filter((agent) => isTarget(request, agent.id));
  const found = await Promise.all(request.ids.map((id) => findAgent(reader, id, policy)));
  return found.filter((agent) => agent !== undefined);
}

/** The error of a wait that ran out of time. */
export function timedOut({ ids, prefix, states, timeoutMs = 0 }: WaitRequest): BusError {
  const who = [...ids, ...(prefix ? [`${prefix}*`] : [])].join(", ");
  return new BusError("timeout", `${who} did not become ${states.join(" or ")} within ${formatDuration(timeoutMs)}`, {
    details: { agents: ids, prefix: prefix ?? null, states },
  });
}
