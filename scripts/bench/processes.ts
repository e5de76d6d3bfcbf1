// What the kernel has counted. Its sums are exact but shown in ticks of 10 ms, so CPU time is read around a batch.

const TICK_MS = 10;
// The name of the stand-in agent's process.
const AGENT = "claude";

/** The processes whose HOME is `home`. */
export function processesOf(home: string): number[] {
  return [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter((pid) =>
    pid > 1 && readProc(pid, "environ")?.split("\0").includes(`HOME=${home}`)
  );
}

/**
 * The milliseconds of CPU used so far by the processes whose HOME is `home`, by their ended children, and by all ended
 * orphans. An agent's own time is left out, while that of its hooks counts.
 */
export function cpuOf(home: string): number {
  return [1, ...processesOf(home)].reduce((sum, pid) => sum + cpuInStat(readProc(pid, "stat")), 0);
}

/** The milliseconds that count in the text of a /proc/PID/stat. */
export function cpuInStat(stat: string | undefined): number {
  const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(stat ?? "") ?? [];
  if (!rest) return 0;
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = rest.split(" ").slice(11, 15).map(Number);
  return ((name === AGENT ? 0 : user + system) + childUser + childSystem) * TICK_MS;
}

/** The resident memory of a process, which must be alive. */
export function residentMegabytes(pid: number): number {
  const [, kilobytes] = /VmRSS:\s*(\d+)/.exec(readProc(pid, "status") ?? "") ?? [];
  if (!kilobytes) throw new Error(`process ${pid} ended while its memory was being watched`);
  return Number(kilobytes) / 1024;
}

function readProc(pid: number, file: string): string | undefined {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/${file}`);
  } catch {
    // The process has just ended.
    return undefined;
  }
}
