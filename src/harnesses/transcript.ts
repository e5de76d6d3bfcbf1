import { readRange } from "../platform/files.ts";

const FIRST_BYTES = 64 * 1024;
const MAX_BYTES = 16 * 1024 * 1024;

/** The last whole line that matches, within the last 16 MiB of a file. Throws if the file cannot be read. */
export function lastLineMatching(path: string, pattern: RegExp): string | undefined {
  // Opening a pipe would wait for its writer.
  const { size, isFile } = Deno.statSync(path);
  for (let length = FIRST_BYTES; isFile && length <= MAX_BYTES; length *= 4) {
    const start = Math.max(0, size - length);
    const lines = readRange(path, start, size).split("\n").slice(start > 0 ? 1 : 0);
    const line = lines.findLast((each) => pattern.test(each));
    if (line !== undefined || start === 0) return line;
  }
  return undefined;
}

/** The JSON on the last line that matches. Undefined if there is none, or it cannot be read. */
export function lastEntryMatching(path: string | undefined, pattern: RegExp): unknown {
  try {
    return JSON.parse(lastLineMatching(path ?? "", pattern) ?? "");
  } catch {
    return undefined;
  }
}

/** The lines that hold `text`, within the last 256 KiB of a file. None if the file cannot be read. */
export function lastLinesWith(path: string, text: string): string[] {
  try {
    const { size, isFile } = Deno.statSync(path);
    const end = isFile ? readRange(path, Math.max(0, size - 4 * FIRST_BYTES), size) : "";
    return end.split("\n").filter((line) => line.includes(text));
  } catch {
    return [];
  }
}
