import type { Harness } from "../harnesses/harness.ts";
import { findHarness } from "../harnesses/harnesses.ts";
import type { ScreenReading } from "../harnesses/screen.ts";
import { SECOND } from "../platform/duration.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { allProcesses, type ProcessInfo, tryProcessInfo } from "../platform/process/processes.ts";
import { multiplexerFor } from "./connect.ts";
import type { PaneInfo } from "./multiplexer.ts";
import { type PaneRef, serverKey } from "./pane.ts";
import { parseScreen } from "./parse_screen.ts";
import { isShell, runsWrappedProgram } from "./shell.ts";
import { snapshots } from "./snapshots.ts";
import { readerOf, readPane, type RecordedAgent } from "./typing/pane_view.ts";

/** What an agent's screen shows. */
export interface AgentScreen {
  reading: ScreenReading;
  /** The harness that read it. */
  harness?: Harness;
  /** While the pane gives this same stamp, the reading holds. Absent if a change could go unnoticed. */
  stamp?: string;
}

/** An agent whose screen is wanted. */
export interface ScreenRequest {
  pane: PaneRef;
  agent: RecordedAgent;
  /** What the screen showed last time. */
  last?: AgentScreen;
}

/** The screens of many agents, in the order asked; undefined for a pane that cannot be read. */
export async function readAgentScreens(requests: ScreenRequest[], env: Env): Promise<(AgentScreen | undefined)[]> {
  const screens = new Map<ScreenRequest, AgentScreen | undefined>();
  const servers = Object.values(Object.groupBy(requests, ({ pane }) => serverKey(pane)));
  await Promise.all(servers.map(async (ofServer = []) => {
    const read = await readOnServer(ofServer, env).catch(unreadable);
    for (const [index, request] of ofServer.entries()) screens.set(request, read?.[index]);
  }));
  return requests.map((request) => screens.get(request));
}

/** Asks the server for its panes, and then for the screens of those that have had output since they were last read. */
async function readOnServer(requests: ScreenRequest[], env: Env): Promise<(AgentScreen | undefined)[]> {
  const askedAt = Date.now();
  const seen = await snapshots(requests.map(({ pane }) => pane), env);
  const panes = requests.map((request) => {
    const found = seen.pane(request.pane);
    const info = found.status === "present" ? found.info : undefined;
    const harness = findHarness(request.agent.agent ?? "");
    const stamp = info && stampOf(info, request.agent, askedAt);
    return { ...request, info, harness, stamp, isUnchanged: stamp !== undefined && stamp === request.last?.stamp };
  });
  const changed = panes.flatMap(({ info, harness, isUnchanged }) => info && harness && !isUnchanged ? [info] : []);
  const captures = await multiplexerFor(requests[0]!.pane, env).captureScreens(changed);
  let processes: ProcessInfo[] | undefined;
  return await Promise.all(panes.map(async ({ agent, last, info, harness, stamp, isUnchanged }) => {
    if (!info) return undefined;
    if (isUnchanged) return last;
    // Only the pane's processes can tell the kind, and they change with no output.
    if (!harness) {
      const view = await readPane(info.ref, { env, readAgent: () => agent });
      return "reading" in view ? { reading: view.reading, harness: view.keyboard.harness } : undefined;
    }
    const capture = captures.get(info.ref.id);
    const front = info.command ? info : await multiplexerFor(info.ref, env).foreground?.(info).catch(unreadable);
    if (!capture || !front) return undefined;
    const { command, pid } = front;
    // At a shell, any box or menu on the screen is left over from a program that has ended or is suspended.
    const isAtShell = isShell(command) &&
      !(pid !== undefined && (hasForeground(agent, pid) || runsWrappedProgram(pid, processes ??= allProcesses())));
    if (isAtShell) return { reading: {}, harness };
    return { reading: readerOf(harness, agent)(parseScreen(capture)), harness, stamp };
  }));
}

// The time of output is in whole seconds, so more output could follow within the present one and leave it as it is.
function stampOf({ outputAt, command, pid }: PaneInfo, agent: RecordedAgent, now: number): string | undefined {
  if (!outputAt || outputAt + SECOND > now) return undefined;
  return JSON.stringify([outputAt, command, pid, agent.agent, agent.memory?.hosting?.status]);
}

/** A quick proof that the agent runs under the script that its pane shows, which spares reading every process. */
function hasForeground({ process }: RecordedAgent, panePid: number): boolean {
  const program = process && tryProcessInfo(process.pid);
  return program !== undefined && !isShell(program.command) && program.group === tryProcessInfo(panePid)?.foreground;
}

function unreadable(error: unknown): undefined {
  if (!(error instanceof BusError)) throw error;
}
