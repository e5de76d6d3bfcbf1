import type { PaneInfo } from "../../panes/multiplexer.ts";
import { isShell } from "../../panes/shell.ts";
import { type PaneStatus, quickSnapshots } from "../../panes/snapshots.ts";
import { MINUTE, SECOND } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { isInTurn, paneOf } from "../registry/agent.ts";
import { hasCrashed } from "./crash.ts";
import { hasExited } from "./liveness.ts";
import { stateRank } from "./state_style.ts";
import type { AgentDetail } from "../api/methods.ts";

const SILENT_MS = MINUTE;

/** An agent as `list` shows it: its state may be `gone` or `stale`, which are never stored. */
export interface AgentRow extends AgentDetail {
  /** What its multiplexer says of its pane. */
  info?: PaneInfo;
  /** Its crash has only now been seen, and is not on its record. */
  isNewCrash?: boolean;
}

/** Which agents to show. */
export interface Scope {
  prefix?: string;
  /** The name of a multiplexer's session. */
  session?: string;
}

/** The state to show for an agent. A shell in its pane alone proves nothing: it may be a tool call or a wrapper. */
function shownState(agent: AgentDetail, pane: PaneStatus | undefined, now: number, exited = false): string {
  if (pane?.status === "gone") return "gone";
  if (exited && agent.state !== "ended" && agent.state !== "done") return "stale";
  if (pane?.status !== "present" || !isInTurn(agent.state)) return agent.state;
  const silent = now - agent.updated * SECOND > SILENT_MS;
  return pane.info.dead || (silent && !agent.process && isShell(pane.info.command)) ? "stale" : agent.state;
}

/** The agents in scope, checked against their panes: those that failed or need a person first, then the newest. */
export async function overview(agents: AgentDetail[], scope: Scope, env: Env, now: number): Promise<AgentRow[]> {
  const chosen = agents.filter(({ id }) => id.startsWith(scope.prefix ?? ""));
  const seen = await quickSnapshots(chosen.flatMap((agent) => paneOf(agent, env) ?? []), env);
  const agentRows = chosen.flatMap((agent): AgentRow[] => {
    const ref = paneOf(agent, env);
    const pane = ref && seen.pane(ref);
    const info = pane?.status === "present" ? pane.info : undefined;
    if (scope.session !== undefined && info?.session !== scope.session) return [];
    const state = shownState(agent, pane, now, hasExited(agent, env));
    const crash = hasCrashed(agent, seen, env) && { failure: "crash" as const, resets_at: null, isNewCrash: true };
    return [{ ...agent, state, info, ...crash }];
  });
  return agentRows.sort((a, b) => stateRank(a) - stateRank(b) || b.updated - a.updated);
}
