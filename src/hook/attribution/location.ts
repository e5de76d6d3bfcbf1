import type { Agent } from "../../agents/registry/agent.ts";
import { declarationOf } from "../../agents/identity/declaration.ts";
import { isProgram } from "../../agents/identity/origin.ts";
import type { PaneInfo } from "../../panes/multiplexer.ts";
import { insidePane } from "../../panes/current_pane.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import type { WorkspaceRef } from "../../panes/workspace.ts";
import { ifInTime } from "../../platform/timers.ts";
import type { Caller } from "../../platform/process/caller.ts";
import {
  commandLineOf,
  probeProcess,
  type ProcessInfo,
  type ProcessRef,
  processRef,
  tryProcessInfo,
} from "../../platform/process/processes.ts";
import type { Evidence } from "./session_role.ts";

const SNAPSHOT_MS = 1000;

/** Where a hook's program runs, by the processes and the multiplexer and not only by its variables. */
export interface HookLocation {
  place?: PaneRef;
  workspace?: WorkspaceRef;
  /** The variables name a pane, and the program is proved to run in another. */
  hasForeignVariables: boolean;
  /** The program whose exit is the agent's death. */
  process?: ProcessRef;
  /** The program that runs the hook, whether or not its exit is the agent's death. */
  runner?: ProcessRef;
  /** How `process` was started. */
  commandLine?: string[];
  /** The pid of the hook's program if that is not seen to be in the pane, as a server that panes share is not. */
  host?: number;
  /** The evidence about a record that the hook would report to. */
  evidence(recorded: Agent | undefined): Evidence;
}

/** Finds where a hook runs. This asks the multiplexer, so it is only for an event whose session is not known yet. */
export async function findLocation(caller: Caller): Promise<HookLocation> {
  const { env } = caller;
  const named = declarationOf(env).pane;
  const chain = caller.processes().slice(1);
  const inside = named && insidePane(chain, named);
  const program = (inside ?? chain).find(isProgram);
  const seen = named && await ifInTime((late) => snapshots([named], env, late), SNAPSHOT_MS);
  const snapshot = seen?.server(named!);
  const panes = snapshot?.status === "answered" ? snapshot.panes : [];
  // A program with no terminal has detached itself from the pane that started it.
  const attached = inside !== undefined && (!program || program.terminal !== undefined);
  const actual = attached ? panes.find(({ pid }) => pid === inside.at(-1)?.pid) : undefined;
  const status = seen?.pane(named!);
  const info = actual ?? (status?.status === "present" ? status.info : undefined);
  const hasForeignVariables = actual !== undefined && actual.ref.id !== named?.id;
  const place = hasForeignVariables ? actual.ref : named;
  const watched = attached || !named ? program : foregroundOf(info);
  const process = watched && (named || watched.terminal) ? processRef(watched.pid, env) : undefined;
  const instance = snapshot?.status === "answered" ? snapshot.instance : "";
  return {
    place,
    workspace: info &&
      { host: info.ref.host, mux: info.ref.mux, socket: info.ref.socket, instance, id: info.workspace },
    hasForeignVariables,
    process,
    runner: program && (program === watched && process || processRef(program.pid, env)),
    commandLine: process && commandLineOf(process.pid),
    host: named && !attached ? program?.pid ?? 0 : undefined,
    evidence: (recorded) => {
      const recordedIsAlive = recorded?.process !== undefined && probeProcess(recorded.process, env) === "alive";
      // A server that several panes share is a child of the first pane's program, but is not a nested agent.
      const isItsServer = program !== undefined && program.pid === recorded?.memory?.host;
      return {
        recordedIsAlive,
        nested: recordedIsAlive && !isItsServer && isNested(chain, recorded!.process!.pid),
        inPane: attached,
        paneIsBare: status?.status === "gone" || (info !== undefined && !foregroundOf(info)),
      };
    },
  };
}

/** A launcher starts its program directly. An agent starts another through a shell, or at least in a new group. */
export function isNested(chain: ProcessInfo[], recordedPid: number): boolean {
  const [own, theirs] = [chain.findIndex(isProgram), chain.findIndex(({ pid }) => pid === recordedPid)];
  if (own < 0 || theirs <= own) return false;
  return chain.slice(own, theirs).some((info) => !isProgram(info) || info.group !== chain[theirs]!.group);
}

function foregroundOf(pane: PaneInfo | undefined): ProcessInfo | undefined {
  const leader = pane?.pid === undefined ? undefined : tryProcessInfo(pane.pid)?.foreground;
  const info = leader === undefined ? undefined : tryProcessInfo(leader);
  return info && isProgram(info) ? info : undefined;
}
