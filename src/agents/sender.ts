import { readScreen } from "../harnesses/read_screen.ts";
import type { SenderOptions } from "../panes/typing.ts";
import type { Env } from "../platform/env.ts";
import { probeProcess } from "../platform/processes.ts";
import { stateDir } from "../store/state_dir.ts";
import type { Agent } from "./agent.ts";
import { hasExited } from "./liveness.ts";

/** What typing needs to know of the agent in a pane. */
export type Addressee = Pick<Agent, "state" | "agent" | "process">;

/**
 * The options for typing to an agent, or to a pane that has none. `current` reads its record afresh. With `plainShell`,
 * a shell is a fit target as long as no program was ever known to be the agent there.
 */
export function senderOptions(
  env: Env,
  agent: Addressee | undefined,
  current: () => Promise<Addressee | undefined>,
  { plainShell }: { plainShell: boolean },
): SenderOptions {
  return {
    env,
    reader: readScreen,
    lockDirectory: `${stateDir(env)}/panes`,
    allowShell: plainShell && !agent?.agent && !agent?.process && agent?.state !== "ended",
    agentRuns: () => agent?.process !== undefined && probeProcess(agent.process, env) === "alive",
    agentState: async (): Promise<string | undefined> => {
      const now = await current();
      return now && hasExited(now, env) ? "ended" : now?.state;
    },
  };
}
