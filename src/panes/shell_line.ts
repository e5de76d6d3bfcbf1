import { byteLength } from "../platform/limits.ts";

// Until a new shell reads its terminal, the kernel holds the line, and macOS keeps only 1,024 bytes of one.
const MAX_LINE = 1000;

/** Whether sh, bash, zsh and fish would all take a typed line as it is meant. */
export function isPortableLine(line: string): boolean {
  // A line editor takes control characters for keys, and shells differ on a backslash or a "!" between quotes.
  return !/[\p{Cc}\\!]/u.test(line) && byteLength(line) <= MAX_LINE;
}

/** Writes a line into a script for /bin/sh that deletes itself, and returns the script's path. */
export function writeStartScript(line: string): string {
  const script = Deno.makeTempFileSync({ prefix: "muxbus-start-" });
  Deno.writeTextFileSync(script, `rm -f -- "$0"\n${line}\n`);
  return script;
}
