import { insidePane } from "../../panes/current_pane.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { isShell } from "../../panes/shell.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { type ProcessInfo, type ProcessRef, processRef } from "../../platform/process/processes.ts";

// These end when the command that they started does, so their end says nothing about an agent.
const LAUNCHERS =
  /^(env|g?timeout|time|nice|nohup|setsid|stdbuf|flock|xargs|sudo|doas|make|login|script|muxbus|bermuda|herdlet)$/;

/** What runs a caller inside its pane. */
export interface Origin {
  /** The program that the pane runs for its agent. Absent if there is none, or if that cannot be told. */
  process?: ProcessRef;
  /** It is proved that only shells stand between the pane and the caller. */
  fromShell: boolean;
}

/** Whether a process is a program in its own right, and not a shell or a launcher. */
export function isProgram({ command }: ProcessInfo): boolean {
  return !isShell(command) && !LAUNCHERS.test(command);
}

/** Finds what runs the caller in `pane`. A shell script counts only if it `saysItIsAnAgent`. */
export function originIn(caller: Caller, pane: PaneRef, saysItIsAnAgent: boolean = false): Origin {
  const [own, ...ancestors] = caller.processes();
  const inside = insidePane(ancestors, pane);
  if (!inside) return { fromShell: false };
  // An interactive shell gives each command a process group of its own, while a script shares its group.
  const group = saysItIsAnAgent ? own?.group : undefined;
  const program = inside.findLast(isProgram) ?? inside.find(({ pid, command }) => pid === group && isShell(command));
  return { process: program && processRef(program.pid, caller.env), fromShell: !program };
}

/** The process that `pane`'s server started, if the caller is seen to descend from it. */
export function firstProcessOf(caller: Caller, pane: PaneRef): ProcessInfo | undefined {
  return insidePane(caller.processes().slice(1), pane)?.at(-1);
}
