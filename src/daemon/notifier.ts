import type { Agent } from "../agents/registry/agent.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { period } from "../agents/registry/policy.ts";
import { listAgents } from "../agents/registry/records.ts";
import type { Registry } from "../agents/registry/registry.ts";
import { formatDuration, SECOND } from "../platform/duration.ts";
import { hostName } from "../platform/host.ts";
import { notify } from "../platform/notify.ts";
import type { Table } from "../store/table.ts";
import { type Ask, askNotification, findAsk, openAsks, saveAsk } from "../threads/asks.ts";

interface Spell {
  /** The journal position of its last report in another state, which tells one spell of being blocked from the next. */
  after: number;
  since: number;
  notified: boolean;
}

// The last spell of each agent that a host has told of, so that a new daemon does not tell of it again.
const TOLD: Table<[host: string, agent: string], { after: number }> = { name: "told_blocked" };

/** Runs the notify command once for each ask, and once for each time that an agent stays blocked. */
export class Notifier {
  readonly #registry: Registry;
  #spells = new Map<string, Spell>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /** Looks for what needs a person. Returns whether an agent is blocked that it may yet tell of. */
  async round(): Promise<boolean> {
    const { store, env, policy } = this.#registry;
    const [asks, agents, told] = await store.read((reader) =>
      Promise.all([openAsks(reader), listAgents(reader, policy), reader.list(TOLD, { prefix: [hostName(env)] })])
    );
    const blocked = agents.filter((agent) => agent.state === "blocked" && !hasExited(agent, env));
    this.#spells = new Map(blocked.map((agent) => [agent.id, this.#spellOf(agent)]));
    const over = told.find(({ key }) => !this.#spells.has(key[1]));
    if (over) await store.transact((tx) => tx.delete(TOLD, over.key));
    await Promise.all([
      ...asks.filter((ask) => !ask.notified.includes(hostName(env))).map((ask) => this.#tellOfAsk(ask)),
      ...blocked.map((agent) => this.#tellOfBlock(agent)),
    ]);
    return [...this.#spells.values()].some(({ notified }) => !notified);
  }

  #spellOf(agent: Agent): Spell {
    const after = agent.reached.at(-2)?.[1] ?? agent.registered;
    const known = this.#spells.get(agent.id);
    return known?.after === after ? known : { after, since: agent.updated, notified: false };
  }

  async #tellOfAsk({ message }: Ask): Promise<void> {
    const { store, env } = this.#registry;
    const first = await store.transact(async (tx) => {
      const ask = await findAsk(tx, message.seq);
      if (!ask || ask.notified.includes(hostName(env))) return false;
      saveAsk(tx, { ...ask, notified: [...ask.notified, hostName(env)] });
      return true;
    });
    if (first) await notify(env, askNotification(message));
  }

  async #tellOfBlock({ id, message }: Agent): Promise<void> {
    const { store, env, policy } = this.#registry;
    // Read here, where a bad value is logged and stops nothing else.
    const patience = period(env, "NOTIFY_AFTER", Math.min(policy.reannounce, 30 * SECOND));
    const spell = this.#spells.get(id)!;
    const waited = store.now() - spell.since;
    if (spell.notified || waited < patience) return;
    const first = await store.transact(async (tx) => {
      if ((await tx.get(TOLD, [hostName(env), id]))?.after === spell.after) return false;
      tx.set(TOLD, [hostName(env), id], { after: spell.after });
      return true;
    });
    spell.notified = true;
    if (!first) return;
    const text = `${id} has been blocked for ${formatDuration(waited)}${message ? `: ${message}` : ""}`;
    await notify(env, { kind: "blocked", agent: id, text });
  }
}
