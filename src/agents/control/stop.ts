import { findHarness } from "../../harnesses/harnesses.ts";
import type { ScreenReading } from "../../harnesses/screen.ts";
import { multiplexerFor } from "../../panes/connect.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { isAtShell } from "../../panes/shell.ts";
import { findHarnessIn, type PaneViewOptions, readPane, watchPane } from "../../panes/typing/pane_view.ts";
import { typeText } from "../../panes/typing/typing.ts";
import { SECOND } from "../../platform/duration.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { stopProcesses, untilExited } from "../../platform/process/process_tree.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import type { AgentDetail } from "../api/methods.ts";
import { occupantsOf, type RegistryApi } from "../api/registry_api.ts";
import { type KnownAgent, restoredFields } from "../launches/known_agent.ts";
import { isInTurn } from "../registry/agent.ts";
import { hasExited } from "../status/liveness.ts";
import { unlessRemoved } from "./new_turn.ts";
import { lookAtPane, type Presence, presenceOf } from "./presence.ts";
import { requireTyped, untilStarted } from "./send.ts";
import { typingTo } from "./sender_options.ts";

const EXIT_TAKES_MS = 20 * SECOND;
// With `force`, how long the exit command gets, and then how long SIGTERM does.
const GRACE_MS = 5 * SECOND;
const SCREEN_LAG_MS = 5 * SECOND;

/** What ended an agent: its exit `command`, a `signal`, or `nothing`, as it was dead already. */
export type EndedBy = "command" | "signal" | "nothing";

/** Ends an agent's program, and returns once that is seen gone. Its record stays, as `ended` and `stopped`. */
export async function endProgram(api: RegistryApi, known: KnownAgent, force: boolean): Promise<EndedBy> {
  const { agent, agent: { id } } = known;
  const presence = await presenceOf(api, agent);
  if (presence.status === "unknown") throw cannotBeSeen(id, presence);
  if (presence.processes.some((process) => runsCaller(api, process))) {
    throw new BusError("usage", `${id} is the agent that runs this command`, { hint: "have another stop it" });
  }
  const endedBy = presence.status === "dead" ? "nothing" : await endRunning(api, agent, presence, force);
  await api.call("agent.report", { ...restoredFields(known), id, state: "ended", stopped: true });
  return endedBy;
}

/** Whether the caller descends from a process. */
export function runsCaller({ caller }: RegistryApi, process: ProcessRef | undefined): boolean {
  return caller.processes().some(({ pid, started }) => pid === process?.pid && started === process.started);
}

/** Closes the pane that muxbus opened for a dead agent, unless something else has since been started there. */
export async function closeSpawnedPane(api: RegistryApi, agent: AgentDetail): Promise<void> {
  const { env } = api.caller;
  const pane = agent.spawned ? await lookAtPane(agent, env) : undefined;
  if (pane?.status !== "present" || !(pane.info.dead || isAtShell(pane.info))) return;
  const { ref, pid } = pane.info;
  if (api.caller.processes().some((each) => each.pid === pid)) return;
  if ((await occupantsOf(api, ref)).some((other) => other.id !== agent.id && !hasExited(other, env))) return;
  await multiplexerFor(ref, env).closePane(ref.id).catch((error: unknown) => {
    // The pane may have closed by itself meanwhile, and a server goes with its last pane.
    if (!hasCode(error, "gone") && !/server exited/.test(String(error))) throw error;
  });
}

async function endRunning(api: RegistryApi, agent: AgentDetail, presence: Presence, force: boolean): Promise<EndedBy> {
  const [{ id }, { processes }, { env }] = [agent, presence, api.caller];
  if (!force && isInTurn(agent.state)) throw inTurn(agent);
  try {
    const refusal = await typeExit(api, agent, presence, force).catch((error: unknown) => {
      if (force && error instanceof BusError) return error;
      throw error;
    });
    if (!refusal && await untilExited(processes, env, force ? GRACE_MS : EXIT_TAKES_MS)) return "command";
    if (force) {
      await markStopped(api, id, true);
      await stopProcesses(processes, { graceMs: GRACE_MS, env, spared: agent.memory?.host });
      if (await untilExited(processes, env, SECOND)) return "signal";
    }
    throw new BusError("still_running", `${id} has not exited`, {
      hint: force ? `end its process ${processes[0]?.pid} yourself` : `look with \`muxbus peek\`, or use --force`,
    });
  } catch (error) {
    // It lives on, so its death would be a crash again.
    await markStopped(api, id, false).catch(unlessRemoved);
    throw error;
  }
}

/** Types the exit command, with every check: not even `force` may answer a menu or add to a draft. */
async function typeExit(api: RegistryApi, agent: AgentDetail, { pane }: Presence, force: boolean): Promise<void> {
  const { id } = agent;
  if (pane?.status !== "present") {
    throw new BusError("no_pane", `${id} has no pane to type its exit command into`, { hint: "use --force" });
  }
  const { ref } = pane.info;
  const harness = agent.agent ? findHarness(agent.agent) : await findHarnessIn(ref, api.caller.env);
  if (!harness) throw new BusError("unknown_kind", `no exit command is known for ${id}`, { hint: "use --force" });
  const target = { id, pane: ref, agent, raw: false, seenKind: harness.kind };
  const typing = typingTo(api, target, false);
  if (!force) {
    await untilStarted(api, target);
    await untilDrawnAtRest(ref, typing);
  }
  const result = await typeText(ref, harness.exitCommand, {
    ...typing,
    beforeTyping: async ({ state, reading }) => {
      if (!force && (isInTurn(state) || reading.busy)) throw inTurn({ id, state: "working" });
      await markStopped(api, id, true);
      return true;
    },
  });
  // A program that exits can leave any screen behind, so from here on its process tells.
  if (result.outcome === "refused") requireTyped(result, id);
}

/** A program reports the end of its turn first, and takes the sign of a running turn off its screen a moment later. */
async function untilDrawnAtRest(pane: PaneRef, options: PaneViewOptions): Promise<void> {
  const paneView = await readPane(pane, options);
  if ("outcome" in paneView || !paneView.reading.busy) return;
  // The daemon may take a long lag for more work, and then corrects the record again.
  const isAtRest = async ({ busy }: ScreenReading): Promise<boolean> =>
    !busy && !isInTurn((await options.readAgent?.())?.state);
  await watchPane(paneView, { env: options.env, ms: SCREEN_LAG_MS }, isAtRest);
}

/** Sets the mark on a record that is still there. */
async function markStopped(api: RegistryApi, id: string, stopped: boolean): Promise<void> {
  const agent = await api.find(id);
  if (agent && Boolean(agent.stopped) !== stopped) await api.call("agent.report", { id, stopped });
}

function inTurn({ id, state }: Pick<AgentDetail, "id" | "state">): BusError {
  return new BusError("in_turn", `${id} is ${state}, in the middle of a turn`, {
    hint: `wait with \`muxbus wait --id ${id} --state done,idle\`, or use --force`,
  });
}

function cannotBeSeen(id: string, { pane }: Presence): BusError {
  if (pane?.status === "unknown") {
    return new BusError("unreachable", `cannot reach the pane of ${id}: ${pane.reason}`, {
      hint: "run this where its multiplexer can be reached",
    });
  }
  return new BusError("no_agent", `no process of ${id} is known, so it cannot be stopped`, {
    hint: `end it yourself, and forget it with \`muxbus remove --id ${id}\``,
  });
}
