// macOS is asked through sysctl(3), as its own ps does. To run ps would cost a subprocess for each question, and the
// agents' sandboxes refuse it because it is setuid. The numbers are those of <sys/sysctl.h> and <sys/proc.h>.
import { ownPid } from "../process/own.ts";
import type { MacKernel } from "./macos_kernel.ts";
import type { ProcessInfo, System } from "./system.ts";

const [CTL_KERN, KERN_ARGMAX, KERN_PROC, KERN_PROCARGS2] = [1, 8, 14, 49];
const [KERN_PROC_ALL, KERN_PROC_PID, KERN_PROC_PGRP] = [0, 1, 2];
const [SSTOP, SZOMB] = [4, 5];
const NODEV = -1;
const MAXCOMLEN = 16;
/** The size of a `struct kinfo_proc`, and where its fields lie. Both are the same on x64 and arm64. */
const RECORD_BYTES = 648;
const AT = { p_starttime: 0, p_stat: 36, p_pid: 40, p_comm: 243, e_ppid: 560, e_pgid: 564, e_tdev: 572, e_tpgid: 576 };

/** macOS, on top of its kernel's calls. */
export function macos(kernel: MacKernel): System {
  const list = (...filter: number[]): ProcessInfo[] =>
    records(kernel.sysctl([CTL_KERN, KERN_PROC, ...filter])).flatMap((record) => infoIn(record, kernel) ?? []);
  const recordOf = (pid: number): DataView | undefined => {
    const [record] = records(kernel.sysctl([CTL_KERN, KERN_PROC, KERN_PROC_PID, pid], RECORD_BYTES));
    if (record && record.getInt32(AT.p_pid, true) !== pid) throw new Error("the kernel's record is not understood");
    return record;
  };
  let argumentBytes: number | undefined;
  const startOf = (pid: number): { words: string[]; variables: string[] } => {
    // Given too little room, the kernel returns the end of the text and not its start.
    argumentBytes ??= viewOf(kernel.sysctl([CTL_KERN, KERN_ARGMAX], 4)).getInt32(0, true);
    return parseStart(kernel.sysctl([CTL_KERN, KERN_PROCARGS2, pid], argumentBytes));
  };
  return {
    processInfo(pid): ProcessInfo | undefined {
      const record = recordOf(pid);
      if (record) return infoIn(record, kernel);
      // No record is proof only from a kernel that shows records, and of a pid that it knows in no other way.
      if (kernel.getsid(pid) > 0 || !recordOf(ownPid())) throw new Error(`process ${pid} is hidden`);
      return undefined;
    },
    allProcesses: () => list(KERN_PROC_ALL),
    processesOfGroup: (group) => list(KERN_PROC_PGRP, group),
    commandLine: (pid) => startOf(pid).words,
    environment: (pid) => startOf(pid).variables.join("\0"),
    readsTerminal: () => false,
    inheritedSignals: () => undefined,
    lockHolders: () => [],
    // A start time is a date, which tells boots apart by itself.
    pidNamespace: () => "darwin",
    sharesView: () => true,
    quickKey: () => undefined,
    lastingKeys: () => /"IOPlatformUUID" = "(.+)"/.exec(kernel.describeHardware())?.slice(1) ?? [],
    namesBoot: false,
    // Those of Apple's own programs, such as /bin/sh, are withheld.
    showsAllVariables: false,
    defersSuspension: false,
    reportsWritesAtClose: true,
    foldsFileNames: true,
  };
}

function records(bytes: Uint8Array): DataView[] {
  if (bytes.length % RECORD_BYTES !== 0) throw new Error("the kernel's records are not understood");
  return Array.from(
    { length: bytes.length / RECORD_BYTES },
    (_, index) => viewOf(bytes.subarray(index * RECORD_BYTES, (index + 1) * RECORD_BYTES)),
  );
}

function infoIn(record: DataView, kernel: MacKernel): ProcessInfo | undefined {
  const int = (offset: number): number => record.getInt32(offset, true);
  const [pid, state, terminal] = [int(AT.p_pid), record.getInt8(AT.p_stat), int(AT.e_tdev)];
  // Pid 0 is the kernel, which is its own parent.
  if (state === SZOMB || pid === 0) return undefined;
  const session = kernel.getsid(pid);
  const name = new Uint8Array(record.buffer, record.byteOffset + AT.p_comm, MAXCOMLEN);
  return {
    pid,
    parent: int(AT.e_ppid),
    group: int(AT.e_pgid),
    // Whatever launchd starts is in launchd's session, which tells no caller from another.
    session: session > 1 ? session : undefined,
    terminal: terminal === NODEV ? undefined : String(terminal),
    foreground: int(AT.e_tpgid) > 0 ? int(AT.e_tpgid) : undefined,
    stopped: state === SSTOP,
    command: new TextDecoder().decode(name).split("\0")[0]!,
    started: startTime(Number(record.getBigInt64(AT.p_starttime, true))),
  };
}

/** In the words of `ps -o lstart` in UTC, which is how stores already hold it: any other form would look like a death. */
function startTime(seconds: number): string {
  const [weekday, day, month, year, time] = new Date(seconds * 1000).toUTCString().split(/,? /);
  return `${weekday} ${month} ${Number(day)} ${time} ${year}`;
}

/** The count of the arguments, the program's path, some NULs, then the arguments and variables, each ended by a NUL. */
function parseStart(bytes: Uint8Array): { words: string[]; variables: string[] } {
  const count = viewOf(bytes).getInt32(0, true);
  const strings = new TextDecoder().decode(bytes.subarray(4)).replace(/^[^\0]*\0+/, "").split("\0");
  return { words: strings.slice(0, count), variables: strings.slice(count) };
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
