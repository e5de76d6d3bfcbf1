import type { Env } from "./env.ts";
import { definedVariables } from "./run_tool.ts";

/** The program and first arguments that run this muxbus again, compiled or from source. */
export function selfCommand(): string[] {
  // Deno 1.41 has no such flag, and only ever runs muxbus compiled.
  const compiled = (Deno.build as { standalone?: boolean }).standalone ?? true;
  // Linux marks the path of a binary that an upgrade has replaced.
  const program = Deno.execPath().replace(/ \(deleted\)$/, "");
  return compiled ? [program] : [program, "run", "-A", "--unstable-kv", Deno.mainModule];
}

/** Starts a command that outlives this process, its process group and its terminal, and does not wait for it. */
export async function startDetached([program = "", ...args]: string[], cwd: string, env: Env): Promise<void> {
  const stdio = { stdin: "null", stdout: "null", stderr: "null" } as const;
  const options = { ...stdio, cwd, clearEnv: true, env: definedVariables(env) };
  if (!Deno.version.deno.startsWith("1.")) {
    return new Deno.Command(program, { ...options, args, detached: true }).spawn().unref();
  }
  // Deno 1.41 ends its children when it exits, so a shell starts the command in the background and leaves.
  const script = `if command -v setsid >/dev/null; then setsid "$@" & else set -m; trap '' HUP; "$@" & fi`;
  await new Deno.Command("/bin/sh", { ...options, args: ["-c", script, "sh", program, ...args] }).spawn().status;
}
