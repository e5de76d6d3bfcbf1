// A stand-in for the kernel of macOS. It tells of this Linux machine's real processes, in the bytes that xnu's
// bsd/kern/kern_sysctl.c writes. Nothing here was recorded on a Mac.
import { linux } from "../../src/platform/system/linux.ts";
import type { MacKernel } from "../../src/platform/system/macos_kernel.ts";

/** The fields of a `struct kinfo_proc` that muxbus reads. */
export interface Fields {
  seconds: number;
  /** 2 runs, 4 is stopped, 5 is a zombie. */
  state: number;
  pid: number;
  name: string;
  parent: number;
  group: number;
  /** A device number, or -1. */
  terminal: number;
  foreground: number;
}

const encoder = new TextEncoder();
const ARG_MAX = 1024 * 1024;
const IOREG = `+-o J314sAP  <class IOPlatformExpertDevice, id 0x100000220, registered, matched, active, busy 0 (0 ms)>
    {
      "IOPlatformSerialNumber" = "X0X0X0X0X0"
      "IOPlatformUUID" = "<uuid>"
    }
`;

/** One `struct kinfo_proc`. Every other field is noise, so that a wrong offset shows. */
export function kinfoProc(fields: Fields): Uint8Array {
  const bytes = new Uint8Array(648).fill(0x55);
  const view = new DataView(bytes.buffer);
  view.setBigInt64(0, BigInt(fields.seconds), true);
  view.setInt8(36, fields.state);
  view.setInt32(40, fields.pid, true);
  bytes.fill(0, 243, 260).set(encoder.encode(fields.name).subarray(0, 16), 243);
  const eproc = 296;
  view.setInt32(eproc + 264, fields.parent, true);
  view.setInt32(eproc + 268, fields.group, true);
  view.setInt32(eproc + 276, fields.terminal, true);
  view.setInt32(eproc + 280, fields.foreground, true);
  return bytes;
}

/** The value of `kern.procargs2`. `strings` has the arguments and then the variables, each ended by a NUL. */
export function procArgs(count: number, path: string, strings: string): Uint8Array {
  const padding = "\0".repeat(8 - encoder.encode(path).length % 8);
  return Uint8Array.from([...int32(count), ...encoder.encode(path + padding + strings)]);
}

/** `sandboxed` refuses what Codex's Seatbelt policy does not name: the list of all processes, and their arguments. */
export function standInKernel({ sandboxed = false, uuid = "00000000-0000-4000-8000-000000000001" } = {}): MacKernel {
  const recordsOf = (pids: number[]) => new Uint8Array(pids.flatMap((pid) => [...recordOf(pid)]));
  return {
    sysctl(name) {
      const [oid, last] = [name.join("."), name.at(-1)!];
      if (oid === "1.8") return int32(ARG_MAX);
      if (oid === `1.14.1.${last}`) return recordOf(last);
      if (oid === `1.14.2.${last}`) return recordsOf(linux.processesOfGroup(last).map(({ pid }) => pid));
      if (oid === "1.14.0" && !sandboxed) return recordsOf(linux.allProcesses().map(({ pid }) => pid));
      if (oid === `1.49.${last}` && !sandboxed) {
        const words = linux.commandLine(last);
        return procArgs(words.length, `/opt/${last}`, `${words.join("\0")}\0${linux.environment(last)}`);
      }
      throw new Error(`sysctl ${oid} failed`);
    },
    getsid: (pid) => linux.processInfo(pid)?.session ?? -1,
    describeHardware: () => IOREG.replace("<uuid>", uuid),
  };
}

function recordOf(pid: number): Uint8Array {
  const info = linux.processInfo(pid);
  if (!info) return new Uint8Array();
  return kinfoProc({
    ...info,
    seconds: 1_700_000_000 + Math.floor(Number(info.started) / 100),
    state: info.stopped ? 4 : 2,
    name: info.command,
    terminal: Number(info.terminal ?? -1),
    foreground: info.foreground ?? 0,
  });
}

function int32(value: number): Uint8Array {
  return new Uint8Array(Int32Array.of(value).buffer);
}
