// Whether an agent's death is a crash. The first row that fits applies.
//
// | The agent                                                  | Its death                                     |
// | ---------------------------------------------------------- | --------------------------------------------- |
// | has `ended`, or has the mark of `stop`                     | is a clean exit                               |
// | is only detected by its multiplexer, which sees no exit    | is a crash if the whole server has stopped    |
// | has hooks that would have told of its exit                 | is a crash                                    |
// | is in a turn, or is a coding agent that has yet to start   | is a crash                                    |
// | any other, such as a script that reported `done` and left  | is a clean exit, for all that anyone can tell |
import { adapterOf } from "../../panes/adapters.ts";
import type { Snapshots } from "../../panes/snapshots.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { probeProcess, tryProcessInfo } from "../../platform/process/processes.ts";
import { isMirrored } from "../herdr_sync/rules.ts";
import { type Agent, isInTurn } from "../registry/agent.ts";
import type { SessionMemory } from "../registry/session_memory.ts";
import { deathOf, hasExited } from "./liveness.ts";

/** How long a command that was typed at a shell may take to show as a program, in milliseconds. */
export const START_TAKES_MS: number = 10 * SECOND;

/** What a crash is judged by. */
export interface CrashFacts
  extends Pick<Agent, "state" | "agent" | "place" | "process" | "hooked" | "stopped" | "dead"> {
  memory?: Pick<SessionMemory, "host" | "hosting">;
}

/** Whether an agent's death could be a crash that is not on record yet. */
export function canCrash(agent: CrashFacts): boolean {
  const { state, place, process, hooked, stopped, dead, memory } = agent;
  if (state === "ended" || stopped || dead || !(place || process)) return false;
  // A server that runs the hooks for several panes does not notice when one of them is left.
  const tellsOfExit = hooked && memory?.host === undefined;
  return isMirrored(agent) || tellsOfExit || isInTurn(state) || (state === "unknown" && agent.agent !== null);
}

/** Whether a program of the agent is proved to run, suspended or not. Then nothing that its pane shows is a death. */
export function stillRuns({ process, memory }: CrashFacts, env: Env): boolean {
  return [process, memory?.hosting?.process].some((each) => each && probeProcess(each, env) === "alive");
}

/** Whether an agent is proved to have crashed, and that is not on record yet. */
export function hasCrashed(agent: CrashFacts, seen: Snapshots, env: Env): boolean {
  if (!canCrash(agent) || stillRuns(agent, env)) return false;
  const { place } = agent;
  if (place && isMirrored(agent)) return seen.server(place).status === "stopped";
  return deathOf(agent, place && seen.pane(place), env) !== undefined;
}

/** {@link hasCrashed} for a caller that must ask no multiplexer. It sees only the exit of a recorded program. */
export function hasCrashedByProcess(agent: CrashFacts, env: Env): boolean {
  return canCrash(agent) && !isMirrored(agent) && hasExited(agent, env) && !stillRuns(agent, env);
}

/**
 * Whether the end that an agent's hook reports is no clean exit: its program has lost its pane, or has not lived to see
 * the end of a hook that is `awaited`. It asks no multiplexer. A pane also closes after a clean exit, so once any other
 * program has gone only the loss of the server counts.
 */
export function endsByCrash(agent: CrashFacts, { awaited }: { awaited?: boolean }, env: Env): boolean {
  const { place, process, memory } = agent;
  if (!place || !process || memory?.hosting || !canCrash({ ...agent, dead: undefined })) return false;
  if (probeProcess(process, env) === "unknown") return false;
  const program = tryProcessInfo(process.pid);
  if (program?.started === process.started) return program.terminal === undefined;
  const server = adapterOf(place)?.serverPidOf?.(place);
  return awaited === true || (server !== undefined && tryProcessInfo(server) === undefined);
}
