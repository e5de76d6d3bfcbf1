import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { runTool, type ToolResult } from "../../platform/process/run_tool.ts";
import { oneLine } from "../../platform/text.ts";
import { isForbidden, SANDBOX_REMEDY } from "../../platform/unix_socket.ts";
import { type CallLimits, goneError } from "../multiplexer.ts";

const TIMEOUT_MS = 5000;

/** Runs tmux commands, each given as its words, in one call to the server at `socket`. The first failure ends it. */
export function runTmux(
  socket: string,
  env: Env,
  commands: string[][],
  { input, timeoutMs = TIMEOUT_MS, signal }: CallLimits & { input?: string } = {},
): Promise<ToolResult> {
  // tmux reads a word's final ";" as the end of the command, and a final "\;" as the character.
  const words = commands.flatMap((command) => [";", ...command.map((word) => word.replace(/;$/, "\\;"))]).slice(1);
  // Without -u and a UTF-8 locale, tmux prints "_" for tabs and for all that is not ASCII.
  return runTool("tmux", ["-u", "-S", socket, ...words], { env, timeoutMs, input, signal });
}

/** A separator for the parts of an answer. Names, paths and screens may hold any character, but cannot foresee it. */
export function uniqueMark(): string {
  return `<${crypto.randomUUID().slice(0, 13)}>`;
}

/** `text` for an argument that tmux expands as a format. tmux leaves any run of "#" before a "[" as it is. */
export function literalFormat(text: string): string {
  return text.replace(/#(?!#*\[)/g, "##");
}

/**
 * Whether a failed call proves that the server is not running: its socket is there, and refuses. A missing socket is no
 * proof, since a sandbox may hide it and a cleaner of /tmp may delete it under a live server.
 */
export function serverStopped(result: ToolResult): boolean {
  return result.stderr.startsWith("no server running on ");
}

/** The output of a call, or its failure as a BusError. */
export function outputOf(result: ToolResult): string {
  if (result.code === 0) return result.stdout;
  const message = `tmux: ${oneLine(result.stderr) || `exit status ${result.code}`}`;
  if (serverStopped(result) || /^can't find (pane|window)/.test(result.stderr)) {
    throw goneError(message);
  }
  if (/command too long|failed to send command/.test(result.stderr)) {
    throw new BusError("too_large", "the command is too long for tmux", { hint: "put long text in a file" });
  }
  if (isForbidden(message)) {
    throw new BusError("unreachable", `a sandbox forbids reaching ${message}`, { hint: SANDBOX_REMEDY });
  }
  throw new BusError("unreachable", message, { hint: "check that the tmux server is running and can be reached" });
}
