import { findHarness } from "../harnesses/harnesses.ts";
import type { ScreenReading } from "../harnesses/screen.ts";
import { look } from "../panes/sight.ts";
import { SECOND } from "../platform/duration.ts";
import { hostName } from "../platform/host.ts";
import { type Agent, isInTurn, positionOf, type Report } from "./agent.ts";
import { journalEnd } from "./journal.ts";
import { hasExited } from "./liveness.ts";
import { applyReport, findAgent, listAgents } from "./records.ts";
import type { Registry } from "./registry.ts";

const QUIET_MS = 1500;
const LONGEST_PAUSE_MS = 8 * SECOND;

type Correction = Pick<Report, "state" | "message">;

interface Watch {
  position: number;
  nextAt: number;
  /** What the last look suggested. A screen in the middle of a redraw can mislead, so it takes two in a row. */
  suspected?: string | null;
}

/** The state that a screen shows, if the agent's record says otherwise. */
export function correctionFor(agent: Agent, { menu, busy, draft }: ScreenReading): Correction | undefined {
  if (agent.state === "unknown") return draft === undefined || menu || busy ? undefined : { state: "idle" };
  if (menu) return agent.state === "blocked" ? undefined : { state: "blocked", message: "awaiting an answer" };
  if (busy) return agent.state === "working" ? undefined : { state: "working", message: agent.memory?.task ?? "" };
  return draft === undefined ? undefined : findHarness(agent.agent ?? "")?.silentStop;
}

/** Whether an agent is in a state that it can leave with no event. */
function mayBeUntold({ state, hooked, agent }: Agent): boolean {
  return state === "unknown" ? findHarness(agent ?? "")?.readyWhen === "drawn" : isInTurn(state) && Boolean(hooked);
}

/** Mends the states that no hook reports: after Esc, an answered or refused dialog, a failed request, or a silent start. */
export class ScreenCheck {
  readonly #registry: Registry;
  #watches = new Map<string, Watch>();
  #running: Agent[] = [];
  #readAt = -1;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /**
   * Looks at the pane of each agent that has been silent in the middle of a turn; the longer, the more rarely. Returns
   * whether any agent is in the middle of one.
   */
  async round(): Promise<boolean> {
    const { store, env, policy } = this.#registry;
    await store.read(async (reader) => {
      if (journalEnd(reader) === this.#readAt) return;
      const agents = await listAgents(reader, policy);
      this.#running = agents.filter((agent) => mayBeUntold(agent) && agent.place?.host === hostName(env));
      this.#readAt = journalEnd(reader);
    });
    const now = store.now();
    this.#watches = new Map(this.#running.map((agent) => {
      const watch = this.#watches.get(agent.id);
      const position = positionOf(agent);
      return [
        agent.id,
        watch?.position === position ? watch : { position, nextAt: Math.min(agent.updated, now) + QUIET_MS },
      ];
    }));
    const due = this.#running.filter(({ id }) => this.#watches.get(id)!.nextAt <= now);
    await Promise.all(due.map((agent) => this.#check(agent, this.#watches.get(agent.id)!, now)));
    return this.#running.length > 0;
  }

  async #check(agent: Agent, watch: Watch, now: number): Promise<void> {
    const { store, env, policy } = this.#registry;
    const sight = hasExited(agent, env) ? undefined : await look(agent.place!, { env, addressee: () => agent });
    const correction = sight && "reading" in sight ? correctionFor(agent, sight.reading) : undefined;
    if (correction && correction.state === watch.suspected) {
      await store.transact(async (tx) => {
        // The record may have been removed during the look.
        if (!await findAgent(tx, agent.id, policy)) return;
        await applyReport(tx, { id: agent.id, ...correction, ifPosition: watch.position }, policy);
      });
    }
    watch.suspected = correction?.state;
    watch.nextAt = correction ? now : now + Math.min((now - agent.updated) / 10, LONGEST_PAUSE_MS);
  }
}
