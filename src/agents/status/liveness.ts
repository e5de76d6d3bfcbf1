import type { PaneStatus } from "../../panes/snapshots.ts";
import type { Env } from "../../platform/env.ts";
import { isFromEarlierBoot, probeProcess, type ProcessRef } from "../../platform/process/processes.ts";

/** What liveness is judged by. */
export interface LivenessFacts {
  state: string;
  process?: ProcessRef;
}

/** Whether the agent's program is proved to have exited, be it with the machine's last boot. */
export function hasExited({ process }: Pick<LivenessFacts, "process">, env: Env): boolean {
  if (!process) return false;
  const liveness = probeProcess(process, env);
  return liveness === "dead" || (liveness === "unknown" && isFromEarlierBoot(process, env));
}

/** Why an agent is proved dead, if it is. A pane that could not be asked about proves nothing. */
export function deathOf(agent: LivenessFacts, pane: PaneStatus | undefined, env: Env): string | undefined {
  if (pane?.status === "gone") return pane.reason;
  if (agent.state === "ended") return "its session has ended";
  return hasExited(agent, env) || (pane?.status === "present" && pane.info.dead) ? "its program has exited" : undefined;
}
