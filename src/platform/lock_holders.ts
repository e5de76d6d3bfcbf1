import { lastSigner } from "./file_lock.ts";
import { tryProcessInfo } from "./process/processes.ts";
import { system } from "./system/current.ts";

/**
 * The pid of a stopped process that holds the signed lock at `lock`, or an exclusive lock on one of `others`. Only
 * Linux lists its locks. Elsewhere the last process that signed is taken for the holder.
 */
export function stoppedLockHolder(lock: string, others: string[] = []): number | undefined {
  const holders = system().lockHolders([lock, ...others]);
  return (holders.length > 0 ? holders : [lastSigner(lock)]).find((pid) => pid && tryProcessInfo(pid)?.stopped);
}
