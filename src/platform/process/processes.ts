import type { Env } from "../env.ts";
import { readTextIfPresent } from "../files.ts";
import { hostName } from "../host.ts";
import { ownPid } from "./own.ts";

/** One process for all time: its pid cannot be mistaken for a later one, or for one elsewhere. */
export interface ProcessRef {
  pid: number;
  /** When it started, in whatever form the system gives. */
  started: string;
  /** The host, boot and pid namespace in which the pid has a meaning. */
  space: string;
}

/** What the system says of a running process. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The pid of its session's leader, where the system tells. */
  session: number | undefined;
  /** What tells its controlling terminal from any other, if it has one. */
  terminal: string | undefined;
  /** The process group in the foreground of its terminal. */
  foreground: number | undefined;
  /** A signal or a debugger has suspended it. */
  stopped?: boolean;
  command: string;
  started: string;
}

/** What is known of a process or a pane. Only `dead` is proof. */
export type Liveness = "alive" | "dead" | "unknown";

/** The facts of a process, or undefined if it has ended. A zombie has ended. Throws if the system cannot be asked. */
function processInfo(pid: number): ProcessInfo | undefined {
  return Deno.build.os === "linux" ? infoFromProc(pid) : infoFromPs(pid);
}

/** The facts of a process, or undefined if it has ended or the system cannot be asked. */
export function tryProcessInfo(pid: number): ProcessInfo | undefined {
  try {
    return processInfo(pid);
  } catch {
    return undefined;
  }
}

/** Every process that can be seen; none if the system cannot be asked. */
export function allProcesses(): ProcessInfo[] {
  try {
    if (Deno.build.os !== "linux") return listFromPs("-A");
    return [...Deno.readDirSync("/proc")].flatMap(({ name }) => /^\d+$/.test(name) && tryProcessInfo(+name) || []);
  } catch {
    return [];
  }
}

/** A process's program and arguments; none if it has ended or cannot be asked. */
export function argumentsOf(pid: number): string[] {
  try {
    if (Deno.build.os !== "linux") return ps("args=", ["-p", String(pid)]).trim().split(" ");
    return Deno.readTextFileSync(`/proc/${pid}/cmdline`).split("\0").filter(Boolean);
  } catch {
    return [];
  }
}

/** Whether a process is seen to have a terminal as its standard input. Only Linux can tell. */
export function readsTerminal(pid: number): boolean {
  try {
    return /^\/dev\/(pts\/|tty)/.test(Deno.readLinkSync(`/proc/${pid}/fd/0`));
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

/** Whether the process still runs. One from another host, boot or pid namespace is `unknown`. */
export function probeProcess(ref: ProcessRef, env: Env): Liveness {
  if (ref.space !== pidSpace(env)) return "unknown";
  try {
    return processInfo(ref.pid)?.started === ref.started ? "alive" : "dead";
  } catch {
    return "unknown";
  }
}

/** Whether the process is proved to be alive and not suspended. */
export function isAwake(ref: ProcessRef, env: Env): boolean {
  return probeProcess(ref, env) === "alive" && tryProcessInfo(ref.pid)?.stopped === false;
}

/** Whether any process has `text` in its environment. Only Linux can tell. */
export function probeEnvironments(text: string): Liveness {
  if (Deno.build.os !== "linux") return "unknown";
  for (const { name } of Deno.readDirSync("/proc")) {
    if (/^\d+$/.test(name) && environmentHas(Number(name), text)) return "alive";
  }
  return "dead";
}

/** Whether a process is seen to have `text` in its environment. */
export function environmentHas(pid: number, text: string): boolean {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/environ`).includes(text);
  } catch {
    // It ended meanwhile, or belongs to another user, or this is not Linux.
    return false;
  }
}

let bootAndNamespace: string | null | undefined;

function pidSpace(env: Env): string | undefined {
  if (bootAndNamespace === undefined) bootAndNamespace = readBootAndNamespace();
  return bootAndNamespace === null ? undefined : `${hostName(env)} ${bootAndNamespace}`;
}

function readBootAndNamespace(): string | null {
  // Elsewhere a start time is a date, which tells boots apart by itself.
  if (Deno.build.os !== "linux") return Deno.build.os;
  try {
    // A sandbox may show the /proc of another namespace, whose pids are not ours.
    if (Deno.readLinkSync("/proc/self") !== String(ownPid())) return null;
    const boot = Deno.readTextFileSync("/proc/sys/kernel/random/boot_id").trim();
    return `${boot} ${Deno.readLinkSync("/proc/self/ns/pid")}`;
  } catch {
    return null;
  }
}

function infoFromProc(pid: number): ProcessInfo | undefined {
  const stat = readTextIfPresent(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  const close = stat.lastIndexOf(")");
  const fields = stat.slice(close + 2).split(" ");
  const [state, parent, group, session, terminal, foreground] = fields;
  // A process whose first thread has ended shows as a zombie while its other threads run on.
  if ((state === "Z" || state === "X") && Number(fields[17]) <= 1) return undefined;
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    session: Number(session) || undefined,
    terminal: terminal === "0" ? undefined : terminal,
    foreground: Number(foreground) > 0 ? Number(foreground) : undefined,
    stopped: state === "T" || state === "t",
    command: stat.slice(stat.indexOf("(") + 1, close),
    started: fields[19] ?? "",
  };
}

function infoFromPs(pid: number): ProcessInfo | undefined {
  return listFromPs("-p", String(pid))[0];
}

function listFromPs(...selection: string[]): ProcessInfo[] {
  return ps("pid=,stat=,ppid=,pgid=,tpgid=,tty=,lstart=,comm=", selection).split("\n").flatMap((line) => {
    const [pid, state, parent, group, foreground, terminal, ...rest] = line.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: undefined,
      terminal: terminal?.startsWith("?") ? undefined : terminal,
      foreground: Number(foreground) > 0 ? Number(foreground) : undefined,
      stopped: state.startsWith("T"),
      command: rest.slice(5).join(" "),
      started: rest.slice(0, 5).join(" "),
    };
  });
}

function ps(columns: string, selection: string[]): string {
  const env = { LC_ALL: "C", TZ: "UTC" };
  const { stdout, stderr } = new Deno.Command("/bin/ps", { args: ["-o", columns, ...selection], env }).outputSync();
  if (stderr.length > 0) throw new Error(new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}
