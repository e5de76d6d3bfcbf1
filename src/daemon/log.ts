import { statIfPresent } from "../platform/files.ts";
import { formatRfc3339 } from "../platform/local_time.ts";
import { firstChars, oneLine } from "../platform/text.ts";
import { ownPid } from "../platform/process/own.ts";

/** The log is renamed to `daemon.log.1`, replacing the last one, when it reaches this size. */
export const MAX_LOG_BYTES: number = 256 * 1024;

const MAX_LINE = 2000;

/** Takes one line for the daemon's log. */
export type Log = (text: string) => void;

/** The daemon's log in a state directory. */
export function openLog(directory: string): Log {
  const path = `${directory}/daemon.log`;
  return (text) => {
    try {
      if ((statIfPresent(path)?.size ?? 0) >= MAX_LOG_BYTES) Deno.renameSync(path, `${path}.1`);
      const line = `${formatRfc3339(Date.now())} [${ownPid()}] ${oneLine(firstChars(text, MAX_LINE))}\n`;
      Deno.writeTextFileSync(path, line, { append: true, mode: 0o600 });
    } catch {
      // A full disk is no reason to stop serving.
    }
  };
}
