/** The calls by which macOS is asked. Only these need a Mac to run. */
export interface MacKernel {
  /** The value that sysctl(3) has for `name`, in at most `room` bytes if that is given. Throws if the call fails. */
  sysctl(name: number[], room?: number): Uint8Array;
  /** What getsid(2) returns: the pid of the session's leader, or -1. */
  getsid(pid: number): number;
  /** What ioreg(8) prints about the hardware. */
  describeHardware(): string;
}

const C_FUNCTIONS = {
  sysctl: { parameters: ["buffer", "u32", "buffer", "buffer", "pointer", "usize"], result: "i32" },
  getsid: { parameters: ["i32"], result: "i32" },
} as const;
// A list of processes may grow between the call that measures it and the call that reads it.
const SPARE_BYTES = 32 * 1024;
const ATTEMPTS = 3;

/** The kernel behind a C library, which is loaded at the first call. */
export function macKernel(library: string = "/usr/lib/libSystem.B.dylib"): MacKernel {
  let loaded: Deno.DynamicLibrary<typeof C_FUNCTIONS> | undefined;
  const c = (): Deno.DynamicLibrary<typeof C_FUNCTIONS>["symbols"] =>
    (loaded ??= Deno.dlopen(library, C_FUNCTIONS)).symbols;
  /** The value's length, or undefined if the call fails. With no buffer, it only measures. */
  const read = (name: number[], buffer: Uint8Array<ArrayBuffer> | null): number | undefined => {
    const length = BigUint64Array.of(BigInt(buffer?.length ?? 0));
    return c().sysctl(Int32Array.from(name), name.length, buffer, length, null, 0n) === 0
      ? Number(length[0])
      : undefined;
  };
  return {
    sysctl(name, room): Uint8Array {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const buffer = new Uint8Array(room ?? (read(name, null) ?? 0) + SPARE_BYTES);
        const length = read(name, buffer);
        if (length !== undefined) return buffer.subarray(0, length);
        if (room !== undefined) break;
      }
      throw new Error(`sysctl ${name.join(".")} failed`);
    },
    getsid: (pid) => c().getsid(pid),
    describeHardware(): string {
      const args = ["-rd1", "-c", "IOPlatformExpertDevice"];
      return new TextDecoder().decode(new Deno.Command("/usr/sbin/ioreg", { args }).outputSync().stdout);
    },
  };
}
