import type { Env } from "../env.ts";
import { BusError, describeError } from "../errors.ts";
import { unlessAborted, withDeadline } from "../timers.ts";
import { readPipe } from "./read_pipe.ts";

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
  if (options.input !== undefined) void giveInput(child, options.input);
  let [stdout, stderr] = ["", ""];
  const pipes = [readPipe(child.stdout, (text) => stdout += text), readPipe(child.stderr, (text) => stderr += text)];
  const ended = Promise.all([child.status, ...pipes.map(({ done }) => done)]);
  const late = (): BusError =>
    new BusError("tool_timeout", `${program} did not answer within ${options.timeoutMs / 1000}s`, {
      hint: "check whether it is stopped or overloaded",
    });
  try {
    const [{ code }] = await withDeadline(unlessAborted(ended, options.signal), options.timeoutMs, late);
    return { code, stdout, stderr };
  } catch (error) {
    signalChild(child, "SIGKILL");
    for (const pipe of pipes) void pipe.cancel();
    throw error;
  }
}

/** Writes a child's whole standard input, and closes it. */
export async function giveInput(child: Deno.ChildProcess, text: string): Promise<void> {
  const writer = child.stdin.getWriter();
  try {
    await writer.write(new TextEncoder().encode(text));
    await writer.close();
  } catch {
    // A program that exits without reading its input says so through its exit code.
  }
}

/** Signals a child that may have ended a moment ago. */
export function signalChild(child: Deno.ChildProcess, signal: Deno.Signal): void {
  try {
    child.kill(signal);
  } catch {
    // It has ended, which is what the signal was for.
  }
}
