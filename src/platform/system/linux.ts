import { readTextIfPresent, statIfPresent } from "../files.ts";
import { ownPid } from "../process/own.ts";
import { lastingKeys, quickKey } from "./linux_keys.ts";
import type { InheritedSignals, ProcessInfo, System } from "./system.ts";

// `1: FLOCK  ADVISORY  WRITE 4711 08:01:123 0 EOF`. The line of a process that only waits has `->` after its number.
const EXCLUSIVE_LOCK = /^\d+: \w+ +\w+ +WRITE +(\d+) \w+:\w+:(\d+) /gm;

let bootAndNamespace: string | null | undefined;
let mountNamespace: string | undefined;

/** Linux, which answers through /proc. */
export const linux: System = {
  processInfo,
  allProcesses,
  processesOfGroup: (group) => allProcesses().filter((each) => each.group === group),
  commandLine: (pid) => Deno.readTextFileSync(`/proc/${pid}/cmdline`).replace(/\0$/, "").split("\0"),
  environment: (pid) => Deno.readTextFileSync(`/proc/${pid}/environ`),
  readsTerminal: (pid) => [...Deno.readDirSync(`/proc/${pid}/fd`)].some(({ name }) => isKeyboard(pid, name)),
  inheritedSignals,
  lockHolders,
  pidNamespace(): string | undefined {
    if (bootAndNamespace === undefined) bootAndNamespace = readBootAndNamespace();
    return bootAndNamespace ?? undefined;
  },
  sharesView,
  quickKey,
  lastingKeys,
  namesBoot: true,
  showsAllVariables: true,
  defersSuspension: true,
  reportsWritesAtClose: false,
  foldsFileNames: false,
};

function processInfo(pid: number): ProcessInfo | undefined {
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

function allProcesses(): ProcessInfo[] {
  return [...Deno.readDirSync("/proc")].flatMap(({ name }) => {
    try {
      return /^\d+$/.test(name) && processInfo(Number(name)) || [];
    } catch {
      // /proc may be mounted to hide the processes of other users.
      return [];
    }
  });
}

function isKeyboard(pid: number, descriptor: string): boolean {
  const path = `/proc/${pid}/fd/${descriptor}`;
  try {
    const target = Deno.readLinkSync(path);
    if (!/^\/dev\/(pts\/|tty)/.test(target)) return false;
    // A terminal that was only inherited for output is open for writing, which the link's own mode shows.
    return descriptor === "0" || target === "/dev/tty" || !(Deno.lstatSync(path).mode! & 0o200);
  } catch {
    return false;
  }
}

function readBootAndNamespace(): string | null {
  try {
    // A sandbox may show the /proc of another namespace, whose pids are not ours.
    if (Deno.readLinkSync("/proc/self") !== String(ownPid())) return null;
    const boot = Deno.readTextFileSync("/proc/sys/kernel/random/boot_id").trim();
    return `${boot} ${Deno.readLinkSync("/proc/self/ns/pid")}`;
  } catch {
    return null;
  }
}

// A pid from another pid namespace may name some process here too, but hardly one in the same directory.
function sharesView(pid: number, directory: string): boolean {
  return Deno.readLinkSync(`/proc/${pid}/cwd`) === directory &&
    Deno.readLinkSync(`/proc/${pid}/ns/mnt`) === (mountNamespace ??= Deno.readLinkSync("/proc/self/ns/mnt"));
}

function inheritedSignals(): InheritedSignals | undefined {
  try {
    const status = Deno.readTextFileSync("/proc/self/status");
    const field = (name: string): string | undefined => new RegExp(`^${name}:\\s*(\\w+)`, "m").exec(status)?.[1];
    const [mask, group] = [BigInt(`0x${field("SigIgn")}`), field("NSpgid")];
    return {
      ignores: (signal) => Boolean(mask >> BigInt(signal - 1) & 1n),
      inLeadersGroup: Boolean(Number(group)) && group === field("NSsid"),
    };
  } catch {
    return undefined;
  }
}

function lockHolders(paths: string[]): number[] {
  try {
    const inodes = paths.map((path) => statIfPresent(path)?.ino);
    const locks = [...Deno.readTextFileSync("/proc/locks").matchAll(EXCLUSIVE_LOCK)];
    return locks.flatMap(([, pid, inode]) => inodes.includes(Number(inode)) ? [Number(pid)] : []);
  } catch {
    return [];
  }
}
