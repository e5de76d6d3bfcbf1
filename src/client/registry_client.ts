import { refreshDetected } from "../agents/herdr_sync/sync.ts";
import { isMirrored } from "../agents/herdr_sync/rules.ts";
import { Feed } from "../agents/waits/feed.ts";
import { agentTopic, journalEnd } from "../agents/registry/journal.ts";
import { type AgentDetail, callMethod, type Method, type Params, type Results } from "../agents/api/methods.ts";
import { type Subscription, waitParams } from "../agents/api/params.ts";
import type { RegistryApi } from "../agents/api/registry_api.ts";
import { type RegistryEvent, subscribe } from "../agents/waits/events.ts";
import { unknownAgent } from "../agents/registry/records.ts";
import { checkPolicy } from "../agents/registry/policy.ts";
import type { Registry } from "../agents/registry/registry.ts";
import { timedOut } from "../agents/waits/wait.ts";
import { isTarget } from "../agents/waits/wait_rules.ts";
import { hasCode } from "../platform/errors.ts";
import type { Caller } from "../platform/process/caller.ts";
import { sleep, unlessAborted } from "../platform/timers.ts";
import { requireSocketAccess } from "../platform/unix_socket.ts";
import type { Address } from "./address.ts";
import { ensureDaemon } from "./autostart.ts";
import { Client } from "./client.ts";
import { hasOwnStore, liveDaemon, servesOwnStore } from "./daemon_info.ts";

const RECONNECT_MS = 250;
const DAEMON_CHECK_MS = 2000;
const IDS_MS = 2000;

/** Calls the registry's methods: through the daemon on a socket that the user named, or else in this process. */
export class RegistryClient implements RegistryApi {
  readonly registry: Registry;
  readonly caller: Caller;
  readonly #socket: string;
  /** The connection to the named daemon, if it answers. */
  #client: Client | undefined;
  #synced: Promise<boolean> | undefined;

  private constructor(registry: Registry, caller: Caller, socket: string, client: Client | undefined) {
    this.registry = registry;
    this.caller = caller;
    this.#socket = socket;
    this.#client = client;
  }

  /** Connects to the daemon if its socket was named and it answers. Requests on one client must not overlap. */
  static async open(registry: Registry, caller: Caller, { path, named }: Address): Promise<RegistryClient> {
    checkPolicy(registry.env);
    const client = named ? await Client.connect(path) : undefined;
    // This store would answer in place of a daemon elsewhere, with other agents.
    if (named && !client && !servesOwnStore(path, registry.env)) await requireSocketAccess(path);
    return new RegistryClient(registry, caller, path, client);
  }

  /** Ends the connection, if there is one. */
  close(): void {
    this.#client?.close();
  }

  /** Whether the agents are those of this process's own store, and not of a daemon elsewhere. */
  get isLocal(): boolean {
    const { env } = this.registry;
    return !this.#client || hasOwnStore(liveDaemon(this.#socket, env), env);
  }

  /** Calls a method that answers at once. */
  async call<M extends Exclude<Method, "wait">>(method: M, params: Params = {}): Promise<Results[M]> {
    if (method !== "agent.report" && method !== "ping") await this.#syncDetected();
    return await this.#request(method, params);
  }

  /** The record of `id` with its pane's server, if there is one. */
  async find(id: string): Promise<AgentDetail | undefined> {
    const isFirstRead = this.#synced === undefined;
    const agent = await this.#get(id);
    if (isFirstRead || !agent || !isMirrored(agent) || !this.isLocal) return agent;
    // A sender that has waited for the pane must see the turn before its own, which the daemon may not have yet.
    await refreshDetected(this.registry);
    return await this.#get(id);
  }

  /** Every record with its pane's server. Without `sync`, detected agents are as the daemon last saw them. */
  async agents({ sync = true }: { sync?: boolean } = {}): Promise<AgentDetail[]> {
    if (sync) await this.#syncDetected();
    return (await this.#request("agent.list", { detail: true })).agents;
  }

  /** The id of every record. A daemon elsewhere that does not answer soon gives none, and holds up no later request. */
  async ids(): Promise<string[]> {
    await this.#syncDetected();
    if (this.isLocal) return (await callMethod(this.registry, "agent.list", {})).agents.map(({ id }) => id);
    const client = await Client.connect(this.#socket);
    const listed = await client?.request<Results["agent.list"]>("agent.list", {}, IDS_MS).catch(() => undefined);
    client?.close();
    return listed?.agents.map(({ id }) => id) ?? [];
  }

  /** Passes on each change from now on, until `signal` aborts or the named daemon goes away. */
  async watch(filter: Subscription, onEvent: (event: RegistryEvent) => void, signal: AbortSignal): Promise<void> {
    await this.#syncDetected();
    const stopped = sleep(Infinity, signal);
    if (this.#client) return await Promise.race([stopped, readEvents(this.#client, filter, onEvent)]);
    const { promise: failed, reject } = Promise.withResolvers<never>();
    // What `onEvent` throws ends the feed, which passes it back.
    const following = subscribe(this.registry, filter, { onEvent, onError: reject });
    await Promise.race([stopped, Promise.all([following, failed])]);
    following.then((stop) => stop(), () => {});
  }

  /** Calls `wait`, and survives the daemon's loss: on our own store it goes on from where it began, else it reconnects. */
  async wait(params: Params, signal?: AbortSignal): Promise<Results["wait"]> {
    if (!await this.#syncDetected()) return await this.#wait(params, signal);
    const request = waitParams(params);
    const awaited = (await this.agents()).filter(({ id }) => isTarget(request, id));
    // For a detected agent, idle and done differ only in whether a person has looked.
    const doneIsIdle = request.states.includes("idle") && awaited.length > 0 && awaited.every(isMirrored);
    const states = doneIsIdle ? [...new Set([...request.states, "done"])] : request.states;
    // Only a daemon follows the states of detected agents.
    const restarter = setInterval(() => ensureDaemon(this.#socket, this.registry.env), DAEMON_CHECK_MS);
    return await this.#wait({ ...params, states }, signal).finally(() => clearInterval(restarter));
  }

  /** Once, records the agents that the caller's multiplexer detects, and leaves a daemon to follow them. False if it cannot detect any. */
  #syncDetected(): Promise<boolean> {
    return this.#synced ??= (async (): Promise<boolean> => {
      const found = this.isLocal && await refreshDetected(this.registry);
      if (found) await ensureDaemon(this.#socket, this.registry.env);
      return found;
    })();
  }

  async #request<M extends Exclude<Method, "wait">>(method: M, params: Params): Promise<Results[M]> {
    if (!this.#client) return await callMethod(this.registry, method, params);
    return await this.#client.request<Results[M]>(method, params).catch((error: unknown) => {
      throw hasCode(error, "not_found") ? unknownAgent(String(params.id)) : error;
    });
  }

  async #get(id: string): Promise<AgentDetail | undefined> {
    return await this.call("agent.get", { id, detail: true }).catch((error: unknown) => {
      if (hasCode(error, "not_found")) return undefined;
      throw error;
    });
  }

  async #wait(params: Params, signal: AbortSignal | undefined): Promise<Results["wait"]> {
    const request = waitParams(params);
    const [only, ...others] = request.prefix ? [] : request.ids;
    const feed = only !== undefined && others.length === 0
      ? new Feed(this.registry.store, agentTopic(only))
      : this.registry.feed;
    const waitHere = (terms: Params): Promise<Results["wait"]> =>
      callMethod({ ...this.registry, feed }, "wait", terms, signal);
    if (!this.#client) return await waitHere(params);
    const deadline = performance.now() + (request.timeoutMs || Infinity);
    const since = this.isLocal ? request.since ?? await this.registry.store.read(journalEnd) : undefined;
    let client: Client | undefined = this.#client;
    for (let left; (left = deadline - performance.now()) > 0;) {
      const rest = { ...params, timeout_ms: left === Infinity ? 0 : Math.ceil(left) };
      try {
        if (client) return await unlessAborted(client.request<Results["wait"]>("wait", rest, left + 1000), signal);
        if (since !== undefined) return await waitHere({ ...rest, since });
        await unlessAborted(sleep(RECONNECT_MS), signal);
        client = await Client.connect(this.#socket);
        this.#client = client ?? this.#client;
      } catch (error) {
        if (hasCode(error, "timeout", "daemon_silent")) {
          throw timedOut(request, error.details.pending as string[] | undefined);
        }
        if (!hasCode(error, "daemon_lost")) throw error;
        client?.close();
        client = undefined;
      }
    }
    throw timedOut(request);
  }
}

async function readEvents(
  client: Client,
  filter: Subscription,
  onEvent: (event: RegistryEvent) => void,
): Promise<void> {
  await client.request("subscribe", filter);
  for (let event; (event = await client.read<RegistryEvent>());) onEvent(event);
}
