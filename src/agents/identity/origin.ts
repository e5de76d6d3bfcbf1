import type { PaneRef } from "../../panes/pane.ts";
import { isShell } from "../../panes/shell.ts";
import type { Env } from "../../platform/env.ts";
import { type ProcessInfo, type ProcessRef, processRef, tryProcessInfo } from "../../platform/process/processes.ts";

const DEEPEST = 64;

// They end when the command that they started does, so their end says nothing about an agent.
const PASSING =
  /^(env|timeout|time|nice|nohup|setsid|stdbuf|flock|xargs|sudo|doas|make|login|script|muxbus|bermuda|herdlet)$/;

/** What runs this process inside its pane. */
export interface Origin {
  /** The program that the pane runs for its agent. Absent if there is none, or if that cannot be told. */
  process?: ProcessRef;
  /** It is proved that only shells stand between the pane and this process. */
  fromShell: boolean;
}

/** This process's ancestors, nearest first. */
export function ancestors(): ProcessInfo[] {
  const chain: ProcessInfo[] = [];
  for (let info = tryProcessInfo(Deno.ppid); info && chain.length < DEEPEST;) {
    chain.push(info);
    info = info.parent > 0 ? tryProcessInfo(info.parent) : undefined;
  }
  return chain;
}

/** Those of `chain` that run inside `pane`'s server, nearest first. Undefined if the chain does not lead there. */
export function insidePane(chain: ProcessInfo[], pane: PaneRef): ProcessInfo[] | undefined {
  const server = chain.findIndex((info, index) =>
    pane.mux === "tmux"
      ? String(info.pid) === pane.instance
      : info.command === pane.mux || adopted(info, chain[index - 1])
  );
  return server < 0 ? undefined : chain.slice(0, server);
}

// herdr's live handoff ends the server that started a pane, whose first process then passes to the system's init.
function adopted(parent: ProcessInfo, child: ProcessInfo | undefined): boolean {
  const isInit = parent.pid === 1 || parent.command === "systemd";
  return isInit && child?.terminal !== undefined && (child.session ?? child.group) === child.pid;
}

/** Whether a process is a program in its own right, and not a shell or a wrapper. */
export function isProgram({ command }: ProcessInfo): boolean {
  return !isShell(command) && !PASSING.test(command);
}

/** Finds what runs this process in `pane`. A shell script counts only if it `saysItIsAnAgent`. */
export function originIn(pane: PaneRef, env: Env, saysItIsAnAgent: boolean = false): Origin {
  const inside = insidePane(ancestors(), pane);
  if (!inside) return { fromShell: false };
  // An interactive shell gives each command a process group of its own, while a script shares its group.
  const group = saysItIsAnAgent ? tryProcessInfo(Deno.pid)?.group : undefined;
  const program = inside.findLast(isProgram) ?? inside.find(({ pid, command }) => pid === group && isShell(command));
  return { process: program && processRef(program.pid, env), fromShell: !program };
}
