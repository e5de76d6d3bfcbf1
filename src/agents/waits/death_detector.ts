import { serverKey, type ServerRef } from "../../panes/pane.ts";
import { isShell, runsWrappedProgram } from "../../panes/shell.ts";
import { type PaneStatus, type Snapshots, snapshots } from "../../panes/snapshots.ts";
import type { Env } from "../../platform/env.ts";
import { probeProcess } from "../../platform/process/processes.ts";
import type { Agent } from "../registry/agent.ts";
import { deathOf } from "../status/liveness.ts";

const FRESH_MS = 400;
const REMEMBER_RUNNING_MS = 1500;

// However many waits a daemon serves, each multiplexer is asked once a round.
const recentAnswers = new Map<string, { askedAt: number; answer: Promise<Snapshots> }>();
// When each agent's program was last seen, since a long wait may be made of short ones that follow each other.
const lastSeenRunning = new Map<string, number>();

/** Finds out, for one wait, which of its agents have died. */
export class DeathDetector {
  readonly #env: Env;
  readonly #seenRunning = new Set<string>();

  constructor(env: Env) {
    this.#env = env;
  }

  /** Why the agent is proved dead, if it is. */
  async causeOfDeath(agent: Agent): Promise<string | undefined> {
    const { place: ref, process } = agent;
    const known = deathOf(agent, undefined, this.#env);
    if (known || !ref || (process && probeProcess(process, this.#env) === "alive")) return known;
    const pane = (await recentSnapshots(ref, agent.updated, this.#env)).pane(ref);
    return deathOf(agent, pane, this.#env) ?? this.#exitedToShell(agent, pane);
  }

  /** With no process on record, a coding agent has died when its pane is seen to go from a program to a prompt. */
  #exitedToShell({ id, registered, agent: kind }: Agent, pane: PaneStatus): string | undefined {
    if (!kind || pane.status !== "present") return undefined;
    const { command, pid, ref } = pane.info;
    const [key, now] = [`${registered} ${ref.id} ${id}`, performance.now()];
    for (const [each, at] of lastSeenRunning) if (now - at > REMEMBER_RUNNING_MS) lastSeenRunning.delete(each);
    if (!isShell(command)) lastSeenRunning.set(key, now);
    if (lastSeenRunning.has(key)) this.#seenRunning.add(key);
    if (!isShell(command) || !this.#seenRunning.has(key)) return undefined;
    return pid !== undefined && runsWrappedProgram(pid) ? undefined : "it has exited to a shell";
  }
}

/** An answer from before the agent's last report may not know its pane yet, so it is not used. */
function recentSnapshots(server: ServerRef, reportedAt: number, env: Env): Promise<Snapshots> {
  const now = Date.now();
  for (const [key, { askedAt }] of recentAnswers) if (Math.abs(now - askedAt) > FRESH_MS) recentAnswers.delete(key);
  const recent = recentAnswers.get(serverKey(server));
  if (recent && recent.askedAt > reportedAt) return recent.answer;
  const answer = snapshots([server], env);
  recentAnswers.set(serverKey(server), { askedAt: now, answer });
  return answer;
}
