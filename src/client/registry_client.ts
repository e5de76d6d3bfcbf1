import { refreshDetected } from "../agents/herdr_sync/sync.ts";
import { isMirrored } from "../agents/herdr_sync/rules.ts";
import { Feed } from "../agents/waits/feed.ts";
import { agentTopic, journalEnd } from "../agents/registry/journal.ts";
import { type AgentDetail, callMethod, type Method, type Results } from "../agents/api/methods.ts";
import { waitParams } from "../agents/api/params.ts";
import { unknownAgent } from "../agents/registry/records.ts";
import { checkPolicy } from "../agents/registry/policy.ts";
import { openRegistry, type Registry } from "../agents/registry/registry.ts";
import { timedOut } from "../agents/waits/wait.ts";
import { isTarget } from "../agents/waits/wait_rules.ts";
import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { sleep } from "../platform/timers.ts";
import { busDir } from "../store/state_dir.ts";
import type { Store } from "../store/store.ts";
import type { Address } from "./address.ts";
import { ensureDaemon } from "./autostart.ts";
import { Client } from "./client.ts";
import { liveDaemon } from "./daemon_info.ts";

const RECONNECT_MS = 250;
const DAEMON_CHECK_MS = 2000;

/** The parameters of a method, as the socket takes them. */
export type Params = Record<string, unknown>;

/** A command's way to the registry: through the daemon on a socket that the user named, or else in this process. */
export class RegistryClient {
  /** The registry of this process's own store. */
  readonly registry: Registry;
  /** The connection to the named daemon, if it answers. */
  readonly client: Client | undefined;
  readonly #socket: string;
  #followsHerdr: Promise<boolean> | undefined;

  private constructor(registry: Registry, socket: string, client: Client | undefined) {
    this.registry = registry;
    this.#socket = socket;
    this.client = client;
  }

  /** Chooses the way. */
  static async open(store: Store, env: Env, { path, named }: Address): Promise<RegistryClient> {
    checkPolicy(env);
    return new RegistryClient(openRegistry(store, env), path, named ? await Client.connect(path) : undefined);
  }

  /** Whether the agents are those of this process's own store, and not of a daemon elsewhere. */
  get isLocal(): boolean {
    const { env } = this.registry;
    return !this.client || liveDaemon(this.#socket, env)?.home === busDir(env);
  }

  /** Once per command, takes in the agents that herdr detects and leaves a daemon to follow them, if there is a herdr. */
  followHerdr(): Promise<boolean> {
    return this.#followsHerdr ??= (async (): Promise<boolean> => {
      const found = this.isLocal && await refreshDetected(this.registry);
      if (found) await ensureDaemon(this.#socket, this.registry.env);
      return found;
    })();
  }

  /** Calls a method that answers at once. */
  async call<M extends Exclude<Method, "wait">>(method: M, params: Params = {}): Promise<Results[M]> {
    if (method !== "agent.report" && method !== "ping") await this.followHerdr();
    if (!this.client) return await callMethod(this.registry, method, params);
    return await this.client.request<Results[M]>(method, params).catch((error: unknown) => {
      throw hasCode(error, "not_found") ? unknownAgent(String(params.id)) : error;
    });
  }

  /** The record of `id` with its pane's server, if there is one. */
  async find(id: string): Promise<AgentDetail | undefined> {
    const isFirstLook = this.#followsHerdr === undefined;
    const agent = await this.#get(id);
    if (isFirstLook || !agent || !isMirrored(agent) || !this.isLocal) return agent;
    // A sender that has waited for the pane must see the turn before its own, which the daemon may not have yet.
    await refreshDetected(this.registry);
    return await this.#get(id);
  }

  async #get(id: string): Promise<AgentDetail | undefined> {
    return await this.call("agent.get", { id, detail: true }).catch((error: unknown) => {
      if (hasCode(error, "not_found")) return undefined;
      throw error;
    });
  }

  /** Every record with its pane's server. */
  async agents(): Promise<AgentDetail[]> {
    return (await this.call("agent.list", { detail: true })).agents;
  }

  /** Calls `wait`, and outlives the daemon: in our own store it goes on from where it began, else it reconnects. */
  async wait(params: Params): Promise<Results["wait"]> {
    if (!await this.followHerdr()) return await this.#wait(params);
    const request = waitParams(params);
    const awaited = (await this.agents()).filter(({ id }) => isTarget(request, id));
    // herdr's idle and done differ only in whether a person has looked.
    const alike = request.states.includes("idle") && awaited.length > 0 && awaited.every(isMirrored);
    const states = alike ? [...new Set([...request.states, "done"])] : request.states;
    // Only a daemon brings word from herdr.
    const keeper = setInterval(() => ensureDaemon(this.#socket, this.registry.env), DAEMON_CHECK_MS);
    return await this.#wait({ ...params, states }).finally(() => clearInterval(keeper));
  }

  async #wait(params: Params): Promise<Results["wait"]> {
    const request = waitParams(params);
    const [only, ...others] = request.prefix ? [] : request.ids;
    const feed = only !== undefined && others.length === 0
      ? new Feed(this.registry.store, agentTopic(only))
      : this.registry.feed;
    const waitHere = (terms: Params): Promise<Results["wait"]> => callMethod({ ...this.registry, feed }, "wait", terms);
    if (!this.client) return await waitHere(params);
    const deadline = performance.now() + (request.timeoutMs || Infinity);
    const since = this.isLocal ? request.since ?? await this.registry.store.read(journalEnd) : undefined;
    let client: Client | undefined = this.client;
    for (let left; (left = deadline - performance.now()) > 0;) {
      const rest = { ...params, timeout_ms: left === Infinity ? 0 : Math.ceil(left) };
      try {
        if (client) return await client.request<Results["wait"]>("wait", rest, left + 1000);
        if (since !== undefined) return await waitHere({ ...rest, since });
        await sleep(RECONNECT_MS);
        client = await Client.connect(this.#socket);
      } catch (error) {
        if (hasCode(error, "timeout", "daemon_silent")) break;
        if (!hasCode(error, "daemon_lost")) throw error;
        client?.close();
        client = undefined;
      }
    }
    throw timedOut(request);
  }
}
