import { agentInFront, runsInPane } from "../../panes/typing/keyboard.ts";
import type { PaneInfo, Snapshot } from "../../panes/multiplexer.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import type { Env } from "../../platform/env.ts";
import {
  probeProcess,
  type ProcessRef,
  processRef,
  processTable,
  tryProcessInfo,
} from "../../platform/process/processes.ts";
import { hasExited } from "../status/liveness.ts";
import type { Trace } from "./traces.ts";

/**
 * The process of the agent in each terminal, listed or remembered, that is known to have one. herdr stops listing an
 * agent that is suspended, and a live handoff gives every terminal a new id, so only the process tells that it lives.
 */
export type AgentProcesses = ReadonlyMap<string, ProcessRef>;

/**
 * Finds the agents' processes. It asks the server only about an agent that is new or has changed its status, and after a
 * handoff about every new terminal. One of those is `unidentified` if it got no answer while an agent is still missing.
 */
export async function findAgentProcesses(
  snapshot: Snapshot,
  traces: Trace[],
  env: Env,
): Promise<{ processes: AgentProcesses; unidentified: PaneInfo[] }> {
  const processes = new Map<string, ProcessRef>();
  const panes = new Map(snapshot.panes.map((pane) => [pane.ref.instance, pane]));
  const isUnchanged = ({ terminal, changes }: Trace): boolean => panes.get(terminal)?.agent?.changes === changes;
  for (const trace of traces) {
    const { terminal, process } = trace;
    if (process && (isUnchanged(trace) || !hasLeft(process, env))) processes.set(terminal, process);
  }
  const handedOff = [...processes].filter(([terminal]) => !panes.has(terminal)).map(([, process]) => process)
    .filter((process) => probeProcess(process, env) === "alive");
  const traceOf = ({ ref }: PaneInfo): Trace | undefined => traces.find(({ terminal }) => terminal === ref.instance);
  const toAsk = snapshot.panes.filter((pane) => {
    const trace = traceOf(pane);
    return trace ? pane.agent && !isUnchanged(trace) : pane.agent || handedOff.length > 0;
  });
  if (toAsk.length === 0) return { processes, unidentified: [] };
  const table = processTable();
  const shells = await Promise.all(toAsk.map(async (pane) => {
    const first = await multiplexerFor(pane.ref, env).foreground?.(pane).catch(() => undefined);
    const found = pane.agent && agentInFront(table, first?.pid, pane.agent.kind);
    const process = handedOff.find(({ pid }) => runsInPane(table, first?.pid, pid)) ??
      (found && processRef(found.pid, env));
    if (process) processes.set(pane.ref.instance, process);
    return first?.pid;
  }));
  const isOneMissing = handedOff.some(({ pid }) => !shells.some((shell) => runsInPane(table, shell, pid)));
  const unidentified = toAsk.filter((pane, index) => isOneMissing && shells[index] === undefined && !traceOf(pane));
  return { processes, unidentified };
}

// A program that outlives its pane, as under nohup, loses its terminal.
function hasLeft(process: ProcessRef, env: Env): boolean {
  return probeProcess(process, env) === "alive" ? !tryProcessInfo(process.pid)?.terminal : hasExited({ process }, env);
}
