import type { Agent } from "../../agents/registry/agent.ts";
import { hasExited } from "../../agents/status/liveness.ts";
import { period } from "../../agents/registry/policy.ts";
import { listAgents } from "../../agents/registry/records.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { formatDuration, SECOND } from "../../platform/duration.ts";
import { machineName } from "../../platform/machine/name.ts";
import { notify } from "../../platform/notify.ts";
import type { Table } from "../../store/table.ts";
import { type Ask, askNotification, findAsk, openAsks, saveAsk } from "../../threads/asks/asks.ts";

/** One unbroken stretch of time in which an agent is blocked. */
interface BlockedPeriod {
  /** The journal position of the agent's last report in another state, which identifies the period. */
  after: number;
  since: number;
  notified: boolean;
}

// Each agent's last period that a machine has notified about, so that a new daemon does not notify again.
const NOTIFIED: Table<[machine: string, agent: string], { after: number }> = { name: "told_blocked" };

/** Runs the notify command once for each ask, and once for each time that an agent stays blocked. */
export class Notifier {
  readonly #registry: Registry;
  #periods = new Map<string, BlockedPeriod>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /** Sends the notifications that are due. Returns whether a blocked agent may still need one. */
  async round(): Promise<boolean> {
    const { store, env, policy } = this.#registry;
    const [asks, agents, notified] = await store.read((reader) =>
      Promise.all([openAsks(reader), listAgents(reader, policy), reader.list(NOTIFIED, { prefix: [machineName(env)] })])
    );
    const blocked = agents.filter((agent) => agent.state === "blocked" && !agent.dead && !hasExited(agent, env));
    this.#periods = new Map(blocked.map((agent) => [agent.id, this.#periodOf(agent)]));
    const over = notified.find(({ key }) => !this.#periods.has(key[1]));
    if (over) await store.transact((tx) => tx.delete(NOTIFIED, over.key));
    await Promise.all([
      ...asks.filter((ask) => !ask.notified.includes(machineName(env))).map((ask) => this.#notifyAsk(ask)),
      ...blocked.map((agent) => this.#notifyBlocked(agent)),
    ]);
    return [...this.#periods.values()].some(({ notified }) => !notified);
  }

  #periodOf(agent: Agent): BlockedPeriod {
    const after = agent.reached.at(-2)?.[1] ?? agent.registered;
    const known = this.#periods.get(agent.id);
    return known?.after === after ? known : { after, since: agent.updated, notified: false };
  }

  async #notifyAsk({ message }: Ask): Promise<void> {
    const { store, env } = this.#registry;
    const first = await store.transact(async (tx) => {
      const ask = await findAsk(tx, message.seq);
      if (!ask || ask.notified.includes(machineName(env))) return false;
      saveAsk(tx, { ...ask, notified: [...ask.notified, machineName(env)] });
      return true;
    });
    if (first) await notify(env, askNotification(message));
  }

  async #notifyBlocked({ id, message }: Agent): Promise<void> {
    const { store, env, policy } = this.#registry;
    // Read here, where a bad value is logged and stops nothing else.
    const delayMs = period(env, "NOTIFY_AFTER", Math.min(policy.reannounce, 30 * SECOND));
    const blocked = this.#periods.get(id)!;
    const waited = store.now() - blocked.since;
    if (blocked.notified || waited < delayMs) return;
    const first = await store.transact(async (tx) => {
      if ((await tx.get(NOTIFIED, [machineName(env), id]))?.after === blocked.after) return false;
      tx.set(NOTIFIED, [machineName(env), id], { after: blocked.after });
      return true;
    });
    blocked.notified = true;
    if (!first) return;
    const text = `${id} has been blocked for ${formatDuration(waited)}${message ? `: ${message}` : ""}`;
    await notify(env, { kind: "blocked", agent: id, text });
  }
}
