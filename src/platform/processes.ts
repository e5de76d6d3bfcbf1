import type { Env } from "./env.ts";
import { readTextIfPresent } from "./files.ts";
import { hostName } from "./host.ts";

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
  hasTerminal: boolean;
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
    if (Deno.readLinkSync("/proc/self") !== String(Deno.pid)) return null;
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
    hasTerminal: terminal !== "0",
    foreground: Number(foreground) > 0 ? Number(foreground) : undefined,
    stopped: state === "T" || state === "t",
    command: stat.slice(stat.indexOf("(") + 1, close),
    started: fields[19] ?? "",
  };
}

function infoFromPs(pid: number): ProcessInfo | undefined {
  const output = new Deno.Command("/bin/ps", {
    args: ["-o", "stat=,ppid=,pgid=,tpgid=,tty=,lstart=,comm=", "-p", String(pid)],
    env: { LC_ALL: "C", TZ: "UTC" },
  }).outputSync();
  if (output.stderr.length > 0) throw new Error(new TextDecoder().decode(output.stderr));
  const [state, parent, group, foreground, terminal, ...rest] = new TextDecoder().decode(output.stdout).trim().split(
    /\s+/,
  );
  if (!state || state.startsWith("Z")) return undefined;
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    session: undefined,
    hasTerminal: !terminal?.startsWith("?"),
    foreground: Number(foreground) > 0 ? Number(foreground) : undefined,
    stopped: state.startsWith("T"),
    command: rest.slice(5).join(" "),
    started: rest.slice(0, 5).join(" "),
  };
}
