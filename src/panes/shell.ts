import type { Env } from "../platform/env.ts";
import { runTool } from "../platform/run_tool.ts";
import { lastPathPart } from "../platform/text.ts";

const SHELLS = /^-?(bash|zsh|fish|sh|dash|ash|ksh|mksh|csh|tcsh|nu|pwsh|elvish|xonsh)$/;

/** Whether a program's name or path is that of a shell. A login shell's leading dash is allowed. */
export function isShell(command: string): boolean {
  return SHELLS.test(lastPathPart(command.trim()));
}

/**
 * Whether a program other than a shell is proved to be in the foreground of the terminal of process `pid`. A pane whose
 * agent was started by a wrapper script shows the script's shell as its command; this tells it from a shell's prompt.
 */
export async function runsWrappedProgram(pid: number, env: Env): Promise<boolean> {
  const args = ["-A", ...["pid=", "pgid=", "tpgid=", "comm="].flatMap((column) => ["-o", column])];
  const listing = await runTool("ps", args, { env, timeoutMs: 5000 }).catch(() => undefined);
  const processes = [...(listing?.stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(-?\d+) +(.+)$/gm)];
  const foreground = processes.find(([, id]) => Number(id) === pid)?.[3];
  return processes.some(([, , group, , command = ""]) => group === foreground && !isShell(command));
}
