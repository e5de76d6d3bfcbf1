import { agentInFront } from "../../panes/typing/keyboard.ts";
import type { Snapshot } from "../../panes/multiplexer.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import type { Env } from "../../platform/env.ts";
import {
  probeProcess,
  type ProcessRef,
  processRef,
  processTable,
  tryProcessInfo,
} from "../../platform/process/processes.ts";
import { agentPanes } from "./rules.ts";
import type { Trace } from "./traces.ts";

/**
 * The process of the agent in each terminal, listed or remembered, that is known to have one. herdr stops listing an
 * agent that is suspended, and a live handoff gives every terminal a new id, so only the process tells that it lives.
 */
export type AgentProcesses = ReadonlyMap<string, ProcessRef>;

/** Finds the agents' processes. It asks the server only about an agent that is new or has changed its status. */
export async function findAgentProcesses(snapshot: Snapshot, traces: Trace[], env: Env): Promise<AgentProcesses> {
  const processes = new Map<string, ProcessRef>();
  const toAsk = new Map(agentPanes(snapshot).map((pane) => [pane.ref.instance, pane]));
  for (const { terminal, process, changes } of traces) {
    const isUnchanged = toAsk.get(terminal)?.agent.changes === changes;
    if (isUnchanged) toAsk.delete(terminal);
    if (process && (isUnchanged || !hasLeft(process, env))) processes.set(terminal, process);
  }
  if (toAsk.size === 0) return processes;
  const table = processTable();
  await Promise.all([...toAsk].map(async ([terminal, pane]) => {
    const first = await multiplexerFor(pane.ref, env).foreground?.(pane).catch(() => undefined);
    const found = agentInFront(table, first?.pid, pane.agent.kind);
    const process = found && processRef(found.pid, env);
    if (process) processes.set(terminal, process);
  }));
  return processes;
}

// A program that outlives its pane, as under nohup, loses its terminal.
function hasLeft(process: ProcessRef, env: Env): boolean {
  const liveness = probeProcess(process, env);
  return liveness === "dead" || (liveness === "alive" && !tryProcessInfo(process.pid)?.terminal);
}
