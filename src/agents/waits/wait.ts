import { formatDuration } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { after, sleep } from "../../platform/timers.ts";
import type { Store } from "../../store/store.ts";
import type { Agent } from "../registry/agent.ts";
import { DeathDetector } from "./death_detector.ts";
import type { Feed, FeedItem } from "./feed.ts";
import { journalEnd } from "../registry/journal.ts";
import type { Policy } from "../registry/policy.ts";
import { findAgent, listAgents } from "../registry/records.ts";
import { canCrash, hasCrashedByProcess } from "../status/crash.ts";
import { tryNoticeCrashes } from "../status/notice_crashes.ts";
import { isTarget, nextAnnouncement, Tally, type Waited, type WaitRequest } from "./wait_rules.ts";

const DEATH_CHECK_MS = 500;
// A record may be that of an earlier agent whose successor of the same name is only just starting.
const GRACE_MS = 1800;

/** What a wait needs to see the registry. */
export interface WaitContext {
  store: Store;
  env: Env;
  feed: Feed;
  policy: Policy;
}

type Deaths = Map<Agent, string>;
type Wake =
  | FeedItem
  | { type: "announced"; agent: Agent }
  | { type: "died"; deaths: Deaths }
  | { type: "late" }
  | { type: "failed"; error: unknown };

/** Waits until the agents have one of the states, however briefly. Throws `timeout`, `gone` or the abort's reason. */
export function waitForState(context: WaitContext, request: WaitRequest, signal?: AbortSignal): Promise<Waited> {
  return new Wait(context, request).run(signal);
}

/** The error of a wait that ran out of time. A wait for all its agents names those that are `pending`, if that is known. */
export function timedOut(request: WaitRequest, pending?: string[]): BusError {
  const { ids, prefix, states, timeoutMs = 0 } = request;
  const who = [...ids, ...(prefix ? [`${prefix}*`] : [])].join(", ");
  const late = `${who} did not ${request.all ? "all " : ""}become ${states.join(" or ")}`;
  const named = request.all && pending;
  const hint = !named ? undefined : named.length > 0 ? `still out: ${named.join(", ")}` : "no such agent is registered";
  const details = { ...detailsOf(request), ...(named && { pending }) };
  return new BusError("timeout", `${late} within ${formatDuration(timeoutMs)}`, { hint, details });
}

function detailsOf({ ids, prefix, states }: WaitRequest): Record<string, unknown> {
  return { agents: ids, prefix: prefix ?? null, states };
}

/** One wait. Everything that can end it comes through one queue, so it sees things in the order they happened. */
class Wait {
  readonly #context: WaitContext;
  readonly #request: WaitRequest;
  readonly #tally: Tally;
  readonly #wakes: Wake[] = [];
  readonly #over = new AbortController();
  readonly #began = performance.now();
  #resume: (() => void) | undefined;
  #cursor = 0;

  constructor(context: WaitContext, request: WaitRequest) {
    this.#context = context;
    this.#request = request;
    this.#tally = new Tally(request);
  }

  async run(signal: AbortSignal | undefined): Promise<Waited> {
    const request = this.#request;
    const fail = (error: unknown): void => this.#push({ type: "failed", error });
    const onAbort = (): void => fail(signal?.reason);
    const unfollow = await this.#context.feed.follow({
      onItem: (item) => item.type === "changed" && !isTarget(request, item.agent.id) ? undefined : this.#push(item),
      onError: fail,
    });
    const cancelTimeout = after(request.timeoutMs || Infinity, () => this.#push({ type: "late" }));
    signal?.addEventListener("abort", onAbort);
    try {
      signal?.throwIfAborted();
      let waited = await this.#start();
      if (!waited) this.#watchForDeaths().catch(fail);
      while (!waited) waited = await this.#take(this.#wakes.shift() ?? await this.#nextWake());
      return waited;
    } finally {
      signal?.removeEventListener("abort", onAbort);
      this.#over.abort();
      cancelTimeout();
      unfollow();
    }
  }

  #push(wake: Wake): void {
    this.#wakes.push(wake);
    this.#resume?.();
  }

  async #nextWake(): Promise<Wake> {
    const { store, policy } = this.#context;
    const now = store.now();
    const [due] = (this.#request.states.includes("blocked") ? this.#tally.outstanding : [])
      .map((agent) => ({ agent, at: nextAnnouncement(agent, policy.reannounce, now) }))
      .filter(({ at }) => at < Infinity)
      .sort((a, b) => a.at - b.at);
    const cancel = due && after(due.at - now, () => this.#push({ type: "announced", agent: due.agent }));
    await new Promise<void>((resolve) => this.#resume = resolve);
    cancel?.();
    return this.#wakes.shift()!;
  }

  async #take(wake: Wake): Promise<Waited | undefined> {
    if (wake.type === "failed") throw wake.error;
    if (wake.type === "late") throw timedOut(this.#request, this.#tally.pending);
    if (wake.type === "announced") return this.#tally.report(wake.agent);
    if (wake.type === "gap") return await this.#catchUp();
    if (wake.type === "died") return await this.#takeDeaths(wake.deaths);
    if (wake.position <= this.#cursor) return undefined;
    this.#cursor = wake.position;
    if (wake.type === "removed") return void this.#tally.remove(wake.id);
    return wake.isCrash ? this.#tally.crashed(wake.agent) : this.#tally.report(wake.agent);
  }

  async #watchForDeaths(): Promise<void> {
    const detector = new DeathDetector(this.#context.env);
    for (const { signal } = this.#over; !signal.aborted; await sleep(DEATH_CHECK_MS, signal)) {
      const deaths: Deaths = new Map();
      await Promise.all(this.#tally.outstanding.map(async (agent) => {
        const cause = await detector.causeOfDeath(agent);
        if (cause) deaths.set(agent, cause);
      }));
      if (deaths.size === 0) continue;
      await this.#noticeCrashes([...deaths.keys()]);
      this.#push({ type: "died", deaths });
    }
  }

  /** Returns whether any of the agents, which are dead, may have got a crash on its record. */
  async #noticeCrashes(dead: Agent[]): Promise<boolean> {
    const ids = dead.filter(canCrash).map(({ id }) => id);
    if (ids.length > 0) await tryNoticeCrashes(this.#context, ids);
    return ids.length > 0;
  }

  /** An agent that has died since its `done` must not pass for one that is well. */
  async #start(): Promise<Waited | undefined> {
    const agents = await this.#load();
    const dead = agents.filter((agent) => hasCrashedByProcess(agent, this.#context.env));
    const waited = this.#tally.start(agents);
    if (!waited || !await this.#noticeCrashes(dead)) return waited;
    return new Tally(this.#request).start(await this.#load()) ?? waited;
  }

  async #takeDeaths(deaths: Deaths): Promise<Waited | undefined> {
    // An agent's last report may have committed just before it died, and still be on its way here.
    const reported = await this.#catchUp();
    if (reported) return reported;
    const { outstanding, allRegistered } = this.#tally;
    const dead = [...deaths].filter(([{ id, updated }]) =>
      outstanding.some((now) => now.id === id && now.updated === updated)
    );
    const satisfied = this.#tally.died(outstanding.filter(({ id }) => dead.some(([agent]) => agent.id === id)));
    if (satisfied) return satisfied;
    const lost = dead.filter(([{ id }]) => this.#tally.outstanding.some((agent) => agent.id === id));
    const cannotEnd = lost.length > 0 && (this.#request.all || (allRegistered && lost.length === outstanding.length));
    // A wait that continues from a known report is for that same agent, so a successor gets no time to start.
    const early = this.#request.since === undefined && performance.now() - this.#began < GRACE_MS;
    if (!cannotEnd || early) return undefined;
    throw new BusError("gone", lost.map(([{ id }, cause]) => `${id} is gone: ${cause}`).join("; "), {
      hint: "`muxbus resume` may bring it back",
      details: { ...detailsOf(this.#request), gone: lost.map(([{ id }]) => id) },
    });
  }

  async #catchUp(): Promise<Waited | undefined> {
    const cursor = this.#cursor;
    while (true) {
      try {
        return this.#tally.catchUp(await this.#load(), cursor);
      } catch (error) {
        if (!hasCode(error, "store_busy") || this.#wakes.some(({ type }) => type === "failed" || type === "late")) {
          throw error;
        }
      }
    }
  }

  #load(): Promise<Agent[]> {
    const { store, policy } = this.#context;
    const { ids, prefix } = this.#request;
    return store.read(async (reader) => {
      const found = prefix
        ? await listAgents(reader, policy)
        : await Promise.all(ids.map((id) => findAgent(reader, id, policy)));
      this.#cursor = journalEnd(reader);
      return found.filter((agent): agent is Agent => agent !== undefined && isTarget(this.#request, agent.id));
    });
  }
}
