import { type AgentScreen, readAgentScreens } from "../../panes/agent_screens.ts";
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
  /** From when it is read along with any other that is due, which keeps the rounds that ask a multiplexer few. */
  earlyAt?: number;
  screen?: AgentScreen;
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
    const watches = [...this.#watches];
    if (watches.some(([, { nextAt }]) => nextAt <= now)) {
      await this.#checkAll(watches.filter(([, { nextAt, earlyAt = nextAt }]) => earlyAt <= now).map(([id]) => id), now);
    }
    return this.#watched.length > 0;
  }

  async #checkAll(ids: string[], now: number): Promise<void> {
    const { store, env, policy } = this.#registry;
    // The records are read afresh, since their memory changes without an entry in the journal.
    const found = await store.read((reader) => Promise.all(ids.map((id) => findAgent(reader, id, policy))));
    const agents = found.filter((agent) => agent !== undefined);
    const running = agents.filter((agent) => !hasExited(agent, env));
    const requests = running.flatMap((agent) =>
      agent.place ? [{ pane: agent.place, agent, last: this.#watches.get(agent.id)!.screen }] : []
    );
    const read = await readAgentScreens(requests, env);
    const screens = new Map<Agent, AgentScreen | undefined>(running.map((agent) => [agent, { reading: {} }]));
    for (const [index, { agent }] of requests.entries()) screens.set(agent, read[index]);
    await Promise.all(agents.map((agent) => this.#check(agent, screens.get(agent), now)));
  }

  async #check(agent: Agent, screen: AgentScreen | undefined, now: number): Promise<void> {
    const { store, policy } = this.#registry;
    const { id } = agent;
    const watch = this.#watches.get(id)!;
    const kind = agent.agent ?? screen?.harness?.kind ?? null;
    const correction = screen && correctionFor({ ...agent, agent: kind }, screen.reading, now);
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
    const pause = correction ? 0 : Math.min((now - agent.updated) / 10, MAX_PAUSE_MS);
    watch.suspected = correction?.state;
    watch.screen = screen;
    watch.nextAt = now + pause;
    watch.earlyAt = now + Math.min(pause, (pause + SECOND) / 2);
  }
}
