import type { Agent } from "../../agents/registry/agent.ts";
import { insidePane, isProgram } from "../../agents/identity/origin.ts";
import type { PaneInfo } from "../../panes/multiplexer.ts";
import { currentPane, type PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import type { WorkspaceRef } from "../../panes/workspace.ts";
import { ifInTime } from "../../platform/timers.ts";
import type { Caller } from "../../platform/process/caller.ts";
import {
  probeProcess,
  type ProcessInfo,
  type ProcessRef,
  processRef,
  tryProcessInfo,
} from "../../platform/process/processes.ts";
import type { Evidence } from "./session_role.ts";

const SURVEY_MS = 1000;

/** Where a hook's program runs, by the processes and the multiplexer and not only by its variables. */
export interface HookLocation {
  place?: PaneRef;
  workspace?: WorkspaceRef;
  /** The variables name a pane, and the program is proved to run in another. */
  misled: boolean;
  /** The program whose exit is the agent's death. */
  process?: ProcessRef;
  /** The pid of the hook's program if that is not seen to be in the pane, as a host of several panes is not. */
  host?: number;
  /** The evidence about a record that the hook would report to. */
  evidence(incumbent: Agent | undefined): Evidence;
}

/** Finds the hook's whereabouts. It runs the multiplexer, so it is only for a session's first event. */
export async function findLocation(caller: Caller): Promise<HookLocation> {
  const { env } = caller;
  const named = currentPane(env);
  const chain = caller.processes().slice(1);
  const inside = named && insidePane(chain, named);
  const program = (inside ?? chain).find(isProgram);
  const seen = named && await ifInTime(snapshots([named], env), SURVEY_MS);
  const snapshot = seen?.server(named!);
  const panes = snapshot?.status === "answered" ? snapshot.panes : [];
  // A program with no terminal has detached itself from the pane that started it.
  const attached = inside !== undefined && (!program || program.terminal !== undefined);
  const actual = attached ? panes.find(({ pid }) => pid === inside.at(-1)?.pid) : undefined;
  const status = seen?.pane(named!);
  const info = actual ?? (status?.status === "present" ? status.info : undefined);
  const misled = actual !== undefined && actual.ref.id !== named?.id;
  const place = misled ? actual.ref : named;
  const resident = attached || !named ? program : foregroundOf(info);
  const instance = snapshot?.status === "answered" ? snapshot.instance : "";
  return {
    place,
    workspace: info &&
      { host: info.ref.host, mux: info.ref.mux, socket: info.ref.socket, instance, id: info.workspace },
    misled,
    process: resident && (named || resident.terminal) ? processRef(resident.pid, env) : undefined,
    host: named && !attached ? program?.pid ?? 0 : undefined,
    evidence: (incumbent) => {
      const incumbentAlive = incumbent?.process !== undefined && probeProcess(incumbent.process, env) === "alive";
      // The first pane's program starts the shared host, which makes it no guest there.
      const isItsHost = program !== undefined && program.pid === incumbent?.memory?.host;
      return {
        incumbentAlive,
        nested: incumbentAlive && !isItsHost && isNested(chain, incumbent!.process!.pid),
        inPane: attached,
        paneIsBare: status?.status === "gone" || (info !== undefined && !foregroundOf(info)),
      };
    },
  };
}

/** A launcher starts its program directly. An agent starts another through a shell, or at least in a new group. */
function isNested(chain: ProcessInfo[], incumbent: number): boolean {
  const [own, theirs] = [chain.findIndex(isProgram), chain.findIndex(({ pid }) => pid === incumbent)];
  if (own < 0 || theirs <= own) return false;
  return chain.slice(own, theirs).some((info) => !isProgram(info) || info.group !== chain[theirs]!.group);
}

function foregroundOf(pane: PaneInfo | undefined): ProcessInfo | undefined {
  const leader = pane?.pid === undefined ? undefined : tryProcessInfo(pane.pid)?.foreground;
  const info = leader === undefined ? undefined : tryProcessInfo(leader);
  return info && isProgram(info) ? info : undefined;
}
