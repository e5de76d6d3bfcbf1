import { lastPathPart } from "../platform/text.ts";
import { CLAUDE } from "./claude/claude.ts";
import { CODEX } from "./codex/codex.ts";
import { COPILOT } from "./copilot/copilot.ts";
import { GEMINI } from "./gemini/gemini.ts";
import type { Harness } from "./harness.ts";
import { OPENCODE } from "./opencode/opencode.ts";
import { PI } from "./pi/pi.ts";
import { QWEN } from "./qwen/qwen.ts";

/** Every coding agent that muxbus knows. */
export const HARNESSES: readonly Harness[] = [CLAUDE, CODEX, GEMINI, OPENCODE, COPILOT, PI, QWEN];

/** The coding agent to assume when neither a flag nor a record names one. */
export const DEFAULT_HARNESS: Harness = CLAUDE;

/** Their names in records and flags. */
export const HARNESS_KINDS: readonly string[] = HARNESSES.map((harness) => harness.kind);

/** The coding agent of a kind, in any letter case. */
export function findHarness(kind: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.kind === kind.toLowerCase());
}

/** The coding agent that a command starts, if that is plain to see. */
export function harnessOfCommand([program = ""]: string[]): Harness | undefined {
  return findHarness(lastPathPart(program));
}

/** Whether a pane that shows `command` in its foreground may be running that coding agent. */
export function showsAs(harness: Harness, command: string): boolean {
  // Only a whole word counts, since `pi` is also in `pip` and `copilot`.
  return command.split(/[^a-z]+/).includes(harness.kind) || (harness.launchers?.test(command) ?? false);
}
