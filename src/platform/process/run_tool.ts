import type { Env } from "../env.ts";
import { BusError, describeError } from "../errors.ts";
import { unlessAborted, withDeadline } from "../timers.ts";

/** How to run a helper program. */
export interface ToolOptions {
  /** Its whole environment. */
  env: Env;
  /** It is killed after this many milliseconds. */
  timeoutMs: number;
  /** Its standard input. */
  input?: string;
  /** Its working directory, if that matters to it. */
  cwd?: string;
  /** An abort kills it, and the call rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** What a helper program did. */
export interface ToolResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** `env` without its unset variables, as `Deno.Command` takes it. */
export function definedVariables(env: Env): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Runs a program to its end, with no shell. Throws `tool_missing` if it cannot start, `tool_timeout` if it hangs. */
export async function runTool(program: string, args: string[], options: ToolOptions): Promise<ToolResult> {
  options.signal?.throwIfAborted();
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program, {
      args,
      cwd: options.cwd,
      clearEnv: true,
      env: definedVariables(options.env),
      stdin: options.input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw new BusError("tool_missing", `cannot run ${program}: ${describeError(error)}`, {
      hint: "check that it is installed and on PATH",
    });
  }
  // A program that exits without reading its input says so through its exit code.
  if (options.input !== undefined) new Blob([options.input]).stream().pipeTo(child.stdin).catch(() => {});
  const late = (): BusError =>
    new BusError("tool_timeout", `${program} did not answer within ${options.timeoutMs / 1000}s`, {
      hint: "check whether it is stopped or overloaded",
    });
  const output = await withDeadline(unlessAborted(child.output(), options.signal), options.timeoutMs, late)
    .catch((error: unknown) => {
      signalChild(child, "SIGKILL");
      throw error;
    });
  const decoder = new TextDecoder();
  return { code: output.code, stdout: decoder.decode(output.stdout), stderr: decoder.decode(output.stderr) };
}

/** Signals a child that may have ended a moment ago. */
export function signalChild(child: Deno.ChildProcess, signal: Deno.Signal): void {
  try {
    child.kill(signal);
  } catch {
    // It has ended, which is what the signal was for.
  }
}
