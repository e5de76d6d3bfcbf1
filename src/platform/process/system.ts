// How each system is asked about processes: through /proc on Linux, and through ps elsewhere.
import { readTextIfPresent } from "../files.ts";
import { ownPid } from "./own.ts";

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

/** The facts of a process, or undefined if it has ended. A zombie has ended. Throws if the system cannot be asked. */
export function processInfo(pid: number): ProcessInfo | undefined {
  return Deno.build.os === "linux" ? infoFromProc(pid) : infoFromPs(pid);
}

let bootAndNamespace: string | null | undefined;

/** The boot and the pid namespace in which this process's pids have a meaning, if that can be known. */
export function pidNamespace(): string | undefined {
  if (bootAndNamespace === undefined) bootAndNamespace = readBootAndNamespace();
  return bootAndNamespace ?? undefined;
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

/** The processes that `selection`, in the flags of ps, names. */
export function listFromPs(...selection: string[]): ProcessInfo[] {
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

/** What ps prints in `columns` for the processes of `selection`. Throws if it complains. */
export function ps(columns: string, selection: string[]): string {
  const env = { LC_ALL: "C", TZ: "UTC" };
  const { stdout, stderr } = new Deno.Command("/bin/ps", { args: ["-o", columns, ...selection], env }).outputSync();
  if (stderr.length > 0) throw new Error(new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}
