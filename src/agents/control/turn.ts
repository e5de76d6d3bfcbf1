import { refusalError, refuse } from "../../panes/typing/refusal.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { withPaneLock } from "../../panes/typing/pane_lock.ts";
import { SECOND } from "../../platform/duration.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { stateDir } from "../../platform/state_dir.ts";
import { isInTurn, promptDigest } from "../registry/agent.ts";
import { isMirrored } from "../herdr_sync/rules.ts";
import type { AgentDetail, Results } from "../api/methods.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { timedOut } from "../waits/wait.ts";

// An agent starts on a queued prompt at once. If it stays at rest this long, the running turn absorbed the text.
const ABSORBED_MS = 5 * SECOND;

/** The turn to wait for. */
export interface Turn {
  prompt: string;
  states: string[];
  /** 0 for none. */
  timeoutMs: number;
  /** Runs each second for as long as the agent has reported nothing since the text. */
  whileSilent?: () => Promise<void>;
}

/**
 * Runs `sendAndWait` with what is left of `timeoutMs`. Only hooks tell which prompt a turn is for, so with any other
 * agent the senders that wait go one at a time.
 */
export async function asOnlyWaitingSender<T extends object>(
  api: RegistryApi,
  { agent, pane, timeoutMs }: { agent: AgentDetail; pane: PaneRef; timeoutMs: number },
  sendAndWait: (timeoutMs: number) => Promise<T>,
): Promise<T> {
  if (agent.hooked) return await sendAndWait(timeoutMs);
  const began = performance.now();
  const left = (): number => timeoutMs && Math.max(1, timeoutMs - Math.floor(performance.now() - began));
  // Even a free lock takes a moment, which a very short timeout must not mistake for another sender.
  const queue = {
    directory: `${stateDir(api.registry.env)}/turns`,
    waitMs: Math.max(timeoutMs || Infinity, SECOND),
  };
  const waited = await withPaneLock(pane, queue, () => sendAndWait(left()));
  if (!waited) throw refusalError(refuse("busy", "another sender's turn has not ended"), agent.id);
  return waited;
}

/** Waits for the end of the turn that a prompt starts. `before` is the agent's record just before it was typed. */
export async function waitForTurn(api: RegistryApi, before: AgentDetail, turn: Turn): Promise<Results["wait"]> {
  const { id, position: since = 0 } = before;
  const { states, timeoutMs } = turn;
  // A plain shell or script that rests has no earlier turn to end, and may never say that it works.
  const rests = !isInTurn(before.state) && !before.agent;
  // An agent that has not reported yet will report `idle` before it reads the text.
  const starting = before.state === "unknown";
  const prompt = rests && !starting ? undefined : promptDigest(turn.prompt);
  const params = { id, states, edge: true, since, prompt };
  const mayAbsorb = before.hooked || isMirrored(before);
  if (!mayAbsorb && !starting) {
    return await api.wait({ ...params, timeout_ms: timeoutMs }).catch((error: unknown) => {
      throw hasCode(error, "timeout") ? turnTimedOut(id, states) : error;
    });
  }
  const deadline = performance.now() + (timeoutMs || Infinity);
  for (let left; (left = deadline - performance.now()) > 0;) {
    try {
      return await api.wait({ ...params, timeout_ms: Math.ceil(Math.min(left, SECOND)) });
    } catch (error) {
      if (!hasCode(error, "timeout")) throw error;
    }
    const agent = await api.find(id);
    if (agent?.position === since) await turn.whileSilent?.();
    if (!agent || !states.includes(agent.state) || agent.position === since) continue;
    // A dialog holds up the text too, whichever turn it belongs to.
    const rested = api.registry.store.now() - agent.updated * SECOND >= ABSORBED_MS;
    if (agent.hooked || mayAbsorb ? rested || agent.state === "blocked" : rests && agent.state !== "idle") {
      return await api.wait({ id, states: [agent.state], edge: true, since });
    }
  }
  throw turnTimedOut(id, states);
}

function turnTimedOut(id: string, states: string[]): BusError {
  return new BusError("timeout", `the text was sent to ${id}, but its turn did not end in time`, {
    hint: `do not send it again: go on with \`muxbus wait --id ${id} --state ${states.join(",")}\``,
    details: timedOut({ ids: [id], states }).details,
  });
}
