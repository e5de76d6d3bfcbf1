import type { ScreenReading } from "../../harnesses/screen.ts";
import { readAgentScreen } from "../../panes/typing/pane_view.ts";
import { SECOND } from "../../platform/duration.ts";
import { machineName } from "../../platform/machine/name.ts";
import { type Agent, positionOf } from "../registry/agent.ts";
import { correctionFor, needsScreenCheck } from "./corrections.ts";
import { journalEnd } from "../registry/journal.ts";
import { hasExited } from "../status/liveness.ts";
import { applyReport, findAgent, listAgents } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";

const QUIET_MS = 1500;
const MAX_PAUSE_MS = 8 * SECOND;

interface Watch {
  position: number;
  nextAt: number;
  /** The state that the last reading showed. A screen in the middle of a redraw can mislead, so two must agree. */
  suspected?: string | null;
}

/** Corrects the states that no hook reports, by reading the screens of silent agents. */
export class ScreenCheck {
  readonly #registry: Registry;
  #watches = new Map<string, Watch>();
  #watched: Agent[] = [];
  #readAt = -1;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /**
   * Reads the pane of each silent agent whose state may be wrong, less often the longer it has been silent. Returns
   * whether there is any such agent.
   */
  async round(): Promise<boolean> {
    const { store, env, policy } = this.#registry;
    await store.read(async (reader) => {
      if (journalEnd(reader) === this.#readAt) return;
      const agents = await listAgents(reader, policy);
      this.#watched = agents.filter((agent) =>
        agent.place ? agent.place.host === machineName(env) : agent.memory?.ending
      );
      this.#readAt = journalEnd(reader);
    });
    const now = store.now();
    this.#watched = this.#watched.filter((agent) => needsScreenCheck(agent, now));
    this.#watches = new Map(this.#watched.map((agent) => {
      const watch = this.#watches.get(agent.id);
      const position = positionOf(agent);
      return [
        agent.id,
        watch?.position === position ? watch : { position, nextAt: Math.min(agent.updated, now) + QUIET_MS },
      ];
    }));
    const due = this.#watched.filter(({ id }) => this.#watches.get(id)!.nextAt <= now);
    await Promise.all(due.map((agent) => this.#check(agent, this.#watches.get(agent.id)!, now)));
    return this.#watched.length > 0;
  }

  async #check({ id }: Agent, watch: Watch, now: number): Promise<void> {
    const { store, policy } = this.#registry;
    // The record is read afresh, since its memory changes without an entry in the journal.
    const agent = await store.read((reader) => findAgent(reader, id, policy));
    if (!agent) return;
    const { reading, kind = agent.agent } = await this.#read(agent);
    const correction = reading && correctionFor({ ...agent, agent: kind }, reading, now);
    if (correction && correction.state === watch.suspected) {
      const { remember, ...change } = correction;
      await store.transact(async (tx) => {
        // The record may have been removed during the reading, or have gained a subagent.
        const fresh = await findAgent(tx, id, policy);
        if (!fresh || JSON.stringify(fresh.memory) !== JSON.stringify(agent.memory)) return;
        const memory = fresh.memory && { ...fresh.memory, ...remember };
        await applyReport(tx, { id, agent: kind, ...change, memory, ifPosition: watch.position }, policy);
      });
    }
    watch.suspected = correction?.state;
    watch.nextAt = correction ? now : now + Math.min((now - agent.updated) / 10, MAX_PAUSE_MS);
  }

  async #read(agent: Agent): Promise<{ reading?: ScreenReading; kind?: string }> {
    const { env } = this.#registry;
    if (hasExited(agent, env)) return {};
    if (!agent.place) return { reading: {} };
    const seen = await readAgentScreen(agent.place, env, agent);
    return seen ? { reading: seen.reading, kind: agent.agent ?? seen.harness?.kind } : {};
  }
}
