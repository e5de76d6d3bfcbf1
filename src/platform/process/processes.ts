import type { Env } from "../env.ts";
import { machineName } from "../machine/name.ts";
import { system } from "../system/current.ts";
import type { ProcessInfo } from "../system/system.ts";

export type { ProcessInfo };

/** One process for all time: its pid cannot be mistaken for a later one, or for one elsewhere. */
export interface ProcessRef {
  pid: number;
  /** When it started, in whatever form the system gives. */
  started: string;
  /** The machine, boot and pid namespace in which the pid has a meaning. */
  space: string;
}

/** The processes of a machine at one moment. */
export interface ProcessTable {
  processes: ProcessInfo[];
  argumentsOf(pid: number): string[];
  /** Whether a process is seen to take keys from a terminal. */
  readsTerminal(pid: number): boolean;
}

/** What is known of a process or a pane. Only `dead` is proof. */
export type Liveness = "alive" | "dead" | "unknown";

/** The facts of a process, or undefined if it has ended or the system cannot be asked. */
export function tryProcessInfo(pid: number): ProcessInfo | undefined {
  try {
    return system().processInfo(pid);
  } catch {
    return undefined;
  }
}

/** Every process that can be seen; none if the system cannot be asked. */
export function allProcesses(): ProcessInfo[] {
  try {
    return system().allProcesses();
  } catch {
    return [];
  }
}

/** The processes of a process group; none if the system cannot be asked. */
export function processesOfGroup(group: number): ProcessInfo[] {
  try {
    return system().processesOfGroup(group);
  } catch {
    return [];
  }
}

/** Reads this machine's processes. */
export function processTable(): ProcessTable {
  return { processes: allProcesses(), argumentsOf, readsTerminal };
}

/** A process's program and those of its arguments that are not empty; none if it has ended or cannot be asked. */
export function argumentsOf(pid: number): string[] {
  return commandLineOf(pid)?.filter(Boolean) ?? [];
}

/** A process's program and arguments, unless it has ended or cannot be asked. */
export function commandLineOf(pid: number): string[] | undefined {
  try {
    return system().commandLine(pid);
  } catch {
    return undefined;
  }
}

/**
 * Whether a process is seen to take keys from a terminal: as its standard input, or opened for the purpose, as by a
 * pager at the end of a pipe. Only Linux can tell.
 */
export function readsTerminal(pid: number): boolean {
  try {
    return system().readsTerminal(pid);
  } catch {
    return false;
  }
}

/** A lasting reference to a process, or undefined if it has ended or cannot be identified from here. */
export function processRef(pid: number, env: Env): ProcessRef | undefined {
  const space = pidSpace(env);
  const info = tryProcessInfo(pid);
  return space && info ? { pid, started: info.started, space } : undefined;
}

/** Whether both references are there, and name one process. */
export function sameProcess(a: ProcessRef | undefined, b: ProcessRef | undefined): boolean {
  return Boolean(a && b && a.pid === b.pid && a.started === b.started && a.space === b.space);
}

/** Whether the process still runs. One from another machine, boot or pid namespace is `unknown`. */
export function probeProcess(ref: ProcessRef, env: Env): Liveness {
  if (ref.space !== pidSpace(env)) return "unknown";
  try {
    return system().processInfo(ref.pid)?.started === ref.started ? "alive" : "dead";
  } catch {
    return "unknown";
  }
}

/** Whether the process ran on this machine before its last boot. Only Linux needs this: elsewhere it probes as dead. */
export function isFromEarlierBoot({ space }: ProcessRef, env: Env): boolean {
  const [was, is] = [space, pidSpace(env) ?? ""].map((text) => /^(.+) ([\da-f-]{36}) \S+$/s.exec(text));
  return Boolean(was && is && was[1] === is[1] && was[2] !== is[2]);
}

/** Whether the process is proved to be alive and not suspended. */
export function isAwake(ref: ProcessRef, env: Env): boolean {
  return probeProcess(ref, env) === "alive" && tryProcessInfo(ref.pid)?.stopped === false;
}

/** Whether any process has `text` in its environment. Only Linux can tell. */
export function probeEnvironments(text: string): Liveness {
  const processes = system().showsAllVariables ? allProcesses() : [];
  if (processes.length === 0) return "unknown";
  return processes.some(({ pid }) => environmentHas(pid, text)) ? "alive" : "dead";
}

/** Whether a process is seen to have `text` in its environment. */
export function environmentHas(pid: number, text: string): boolean {
  try {
    return system().environment(pid).includes(text);
  } catch {
    // It ended meanwhile, or belongs to another user.
    return false;
  }
}

function pidSpace(env: Env): string | undefined {
  const namespace = system().pidNamespace();
  return namespace && `${machineName(env)} ${namespace}`;
}
