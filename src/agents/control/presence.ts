// Whether an agent's program still runs, which `stop` and `resume` must both know. The first row that applies decides.
//
// | What is seen                                                        | The agent is |
// | ------------------------------------------------------------------- | ------------ |
// | A process on record is alive                                        | running      |
// | Its process has exited, or is from before the machine's last boot   | dead         |
// | It has ended or crashed, or its pane has closed                     | dead         |
// | Another agent has its pane, and is seen to run                      | unknown      |
// | A program of its kind is in front or suspended in its pane          | running      |
// | It has a kind, was not just started, and its pane is at a shell     | dead         |
// | muxbus opened its pane, whose first process is alive                | running      |
// | Anything else                                                       | unknown      |
import { multiplexerFor } from "../../panes/connect.ts";
import { isAtShell } from "../../panes/shell.ts";
import { type PaneStatus, snapshots } from "../../panes/snapshots.ts";
import { agentInPaneOf } from "../../panes/typing/keyboard.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import {
  probeProcess,
  type ProcessRef,
  processRef,
  processTable,
  tryProcessInfo,
} from "../../platform/process/processes.ts";
import type { AgentDetail } from "../api/methods.ts";
import { occupantsOf, type RegistryApi } from "../api/registry_api.ts";
import { paneOf } from "../registry/agent.ts";
import { START_TAKES_MS, stillRuns } from "../status/crash.ts";
import { deathOf } from "../status/liveness.ts";

/** What is known of an agent's program. */
export interface Presence {
  status: "running" | "dead" | "unknown";
  /** Its live processes, if it is running. */
  processes: ProcessRef[];
  /** What became of its pane, if it has one. */
  pane?: PaneStatus;
}

/** Looks at an agent's processes and its pane. */
export async function presenceOf(api: RegistryApi, agent: AgentDetail): Promise<Presence> {
  const [{ env }, now] = [api.caller, api.registry.store.now()];
  const pane = await lookAtPane(agent, env);
  const recorded = [agent.process, agent.memory?.hosting?.process].flatMap((each) => each ?? []);
  const alive = recorded.filter((each) => probeProcess(each, env) === "alive");
  const program = pane?.status === "present" && agent.agent
    ? agentInPaneOf(processTable(), pane.info.pid, agent.agent.toLowerCase())
    : undefined;
  if (alive.length > 0) {
    // The program on record may have a launcher of its own name, which exits a moment after it.
    const isLauncher = program && alive.some(({ pid }) => tryProcessInfo(pid)?.parent === program.pid);
    const launcher = isLauncher ? processRef(program.pid, env) : undefined;
    return { status: "running", processes: launcher ? [...alive, launcher] : alive, pane };
  }
  const dead: Presence = { status: "dead", processes: [], pane };
  if (agent.dead || deathOf(agent, pane, env)) return dead;
  if (pane?.status !== "present") return { ...dead, status: "unknown" };
  const occupants = await occupantsOf(api, pane.info.ref);
  if (occupants.some((other) => other.id !== agent.id && stillRuns(other, env))) {
    return { ...dead, status: "unknown" };
  }
  if (!program && agent.agent && !isJustStarted(agent, now) && isAtShell(pane.info)) return dead;
  const pid = program?.pid ?? (agent.spawned ? pane.info.pid : undefined);
  const process = pid === undefined ? undefined : processRef(pid, env);
  return process ? { status: "running", processes: [process], pane } : { ...dead, status: "unknown" };
}

/** Whether a record is that of a start which may still be under way, and so shows no program yet. */
export function isJustStarted({ state, updated }: AgentDetail, now: number): boolean {
  return state === "unknown" && now - updated * SECOND < START_TAKES_MS;
}

/** What became of an agent's pane, with the program that it runs now. */
export async function lookAtPane(agent: AgentDetail, env: Env): Promise<PaneStatus | undefined> {
  const ref = paneOf(agent, env);
  const found = ref && (await snapshots([ref], env)).pane(ref);
  if (found?.status !== "present") return found;
  const running = await multiplexerFor(ref!, env).foreground?.(found.info).catch(() => undefined);
  return { ...found, info: { ...found.info, ...running } };
}
