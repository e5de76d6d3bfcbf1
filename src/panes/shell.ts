import { allProcesses, type ProcessInfo } from "../platform/process/processes.ts";
import { lastPathPart } from "../platform/text.ts";
import type { PaneInfo } from "./multiplexer.ts";

const SHELLS = /^-?(bash|zsh|fish|sh|dash|ash|ksh|mksh|csh|tcsh|nu|pwsh|elvish|xonsh)$/;

/** Whether a program's name or path is that of a shell. A login shell's leading dash is allowed. */
export function isShell(command: string): boolean {
  return SHELLS.test(lastPathPart(command.trim()));
}

/**
 * Whether a program other than a shell is proved to be in the foreground of the terminal of process `pid`. A pane whose
 * agent was started by a script shows the script's shell as its command; this tells it from a shell's prompt.
 */
export function runsWrappedProgram(pid: number, processes: ProcessInfo[] = allProcesses()): boolean {
  const foreground = processes.find((each) => each.pid === pid)?.foreground;
  return processes.some(({ group, command }) => group === foreground && !isShell(command));
}

/** Whether a pane runs a shell and nothing in front of it. */
export function isAtShell({ command, pid, dead }: PaneInfo): boolean {
  return !dead && isShell(command) && !(pid !== undefined && runsWrappedProgram(pid));
}
