import type { Env } from "../env.ts";
import { statIfPresent } from "../files.ts";
import { definedVariables } from "./run_tool.ts";

/** The program and first arguments that run this muxbus again, compiled or from source. */
export function selfCommand(): string[] {
  // Deno 1.41 has no such flag, and only ever runs muxbus compiled.
  const compiled = (Deno.build as { standalone?: boolean }).standalone ?? true;
  // Linux marks the path of a binary that an upgrade has replaced.
  const program = Deno.execPath().replace(/ \(deleted\)$/, "");
  // The source needs its configuration. The bundle needs none, and a broken one in a folder above would stop it.
  const config = Deno.mainModule.endsWith(".js") ? ["--no-config"] : [];
  return compiled ? [program] : [program, "run", "-A", "--unstable-kv", ...config, Deno.mainModule];
}

/**
 * Starts a command that outlives this process, its process group and its terminal, and does not wait for it. It gets
 * none of this process's open files: it would hold a script's `flock`, or keep its pipe from ending, for ever.
 */
export async function startDetached(command: string[], cwd: string, env: Env): Promise<void> {
  const stdio = { stdin: "null", stdout: "null", stderr: "null" } as const;
  const options = { ...stdio, cwd, clearEnv: true, env: definedVariables(env) };
  // A plain sh can name no descriptor above 9. With -p, bash reads no start-up file or function from the environment.
  const [shell, flags, closeFiles] = statIfPresent("/bin/bash")
    ? ["/bin/bash", ["--norc", "-p"], 'for f in /dev/fd/*; do f=${f##*/}; [ "$f" -gt 2 ] && eval "exec $f>&-"; done']
    : ["/bin/sh", [], "exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-"];
  const args = (start: string): string[] => [...flags, "-c", `${closeFiles}; ${start}`, "sh", ...command];
  if (!Deno.version.deno.startsWith("1.")) {
    return new Deno.Command(shell, { ...options, args: args('exec "$@"'), detached: true }).spawn().unref();
  }
  // Deno 1.41 ends its children when it exits, so the shell starts the command in the background and leaves.
  const start = `if command -v setsid >/dev/null; then setsid "$@" & else set -m; trap '' HUP; "$@" & fi`;
  await new Deno.Command(shell, { ...options, args: args(start) }).spawn().status;
}
