import { look } from "../panes/sight.ts";
import { SECOND } from "../platform/duration.ts";
import { isInTurn } from "./agent.ts";
import type { AgentDetail } from "./methods.ts";
import type { Roster } from "./roster.ts";

const AT_REST_MS = 5 * SECOND;

/**
 * Watches an agent that has taken a prompt, for a turn that herdr never saw. herdr looks at a screen a few times a
 * second, and a turn can begin and end between two looks.
 */
export class MissedTurn {
  readonly #roster: Roster;
  #rest: { view: string; since: number } | undefined;

  constructor(roster: Roster) {
    this.#roster = roster;
  }

  /** Looks once. When herdr and the screen have both long shown the agent at rest, records the turn's end and says so. */
  async record(agent: AgentDetail): Promise<boolean> {
    const view = await this.#restingView(agent);
    if (view !== this.#rest?.view) this.#rest = view === undefined ? undefined : { view, since: performance.now() };
    if (!this.#rest || performance.now() - this.#rest.since < AT_REST_MS) return false;
    this.#rest = undefined;
    const report = { id: agent.id, state: "done", if_position: agent.position };
    return (await this.#roster.call("agent.report", report)).state === "done";
  }

  /** What must stay the same while the agent rests. Undefined unless it is seen to rest. */
  async #restingView({ state, place }: AgentDetail): Promise<string | undefined> {
    if (!place || isInTurn(state) || state === "ended") return undefined;
    const sight = await look(place, { env: this.#roster.registry.env });
    if ("outcome" in sight) return undefined;
    const { info: { agent }, reading, text } = sight;
    if ((agent?.status !== "idle" && agent?.status !== "done") || reading.busy || reading.menu) return undefined;
    // herdr also says `idle` for a screen that it does not know, so with no input box in sight all must stand still.
    return `${agent.changes} ${reading.draft === undefined ? text : ""}`;
  }
}
