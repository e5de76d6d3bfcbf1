import { lastSigner } from "./file_lock.ts";
import { statIfPresent } from "./files.ts";
import { tryProcessInfo } from "./process/processes.ts";

// `1: FLOCK  ADVISORY  WRITE 4711 08:01:123 0 EOF`. The line of a process that only waits has `->` after its number.
const EXCLUSIVE_LOCK = /^\d+: \w+ +\w+ +WRITE +(\d+) \w+:\w+:(\d+) /gm;

/**
 * The pid of a stopped process that holds the signed lock at `lock`, or an exclusive lock on one of `others`. Only
 * Linux lists its locks. Elsewhere the last process that signed is taken for the holder.
 */
export function stoppedLockHolder(lock: string, others: string[] = []): number | undefined {
  const holders = listedHolders([lock, ...others]);
  return (holders.length > 0 ? holders : [lastSigner(lock)]).find((pid) => pid && tryProcessInfo(pid)?.stopped);
}

function listedHolders(paths: string[]): number[] {
  try {
    const inodes = paths.map((path) => statIfPresent(path)?.ino);
    const locks = [...Deno.readTextFileSync("/proc/locks").matchAll(EXCLUSIVE_LOCK)];
    return locks.flatMap(([, pid, inode]) => inodes.includes(Number(inode)) ? [Number(pid)] : []);
  } catch {
    return [];
  }
}
