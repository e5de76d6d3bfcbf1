import { isRunning, promptDigest } from "../../agents/agent.ts";
import type { AgentDetail, Results } from "../../agents/methods.ts";
import { timedOut } from "../../agents/wait.ts";
import type { Bus } from "../../daemon/bus.ts";
import { SECOND } from "../../platform/duration.ts";
import { hasCode } from "../../platform/errors.ts";

// An agent starts on a queued prompt at once. One that rests this long took the text into the turn that was running.
const ABSORBED_MS = 5 * SECOND;

/** The turn to wait for. */
export interface Turn {
  prompt: string;
  states: string[];
  /** 0 for none. */
  timeoutMs: number;
}

/** Waits for the end of the turn that a prompt starts. `before` is the agent's record just before it was typed. */
export async function waitForTurn(bus: Bus, before: AgentDetail, turn: Turn): Promise<Results["wait"]> {
  const { id, position: since = 0 } = before;
  const { states, timeoutMs } = turn;
  // A plain shell or script that rests has no earlier turn to end, and may never say that it works.
  const prompt = isRunning(before.state) || before.agent ? promptDigest(turn.prompt) : undefined;
  const params = { id, states, edge: true, since, prompt };
  if (!before.hooked) return await bus.wait({ ...params, timeout_ms: timeoutMs });
  const deadline = performance.now() + (timeoutMs || Infinity);
  for (let left; (left = deadline - performance.now()) > 0;) {
    try {
      return await bus.wait({ ...params, timeout_ms: Math.ceil(Math.min(left, SECOND)) });
    } catch (error) {
      if (!hasCode(error, "timeout")) throw error;
    }
    const agent = await bus.find(id);
    if (!agent || !states.includes(agent.state) || agent.position === since) continue;
    // A dialog holds up the text too, whichever turn it belongs to.
    const rested = bus.registry.store.now() - agent.updated * SECOND >= ABSORBED_MS;
    if (rested || agent.state === "blocked") return await bus.wait({ id, states, edge: true, since });
  }
  throw timedOut({ ids: [id], states, timeoutMs });
}
