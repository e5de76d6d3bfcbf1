import { lastPathPart } from "../platform/text.ts";
import { CLAUDE } from "./claude/claude.ts";
import { CODEX } from "./codex/codex.ts";
import { GEMINI } from "./gemini/gemini.ts";
import type { Harness } from "./harness.ts";
import { OPENCODE } from "./opencode/opencode.ts";

/** Every coding agent that muxbus knows. */
export const HARNESSES: readonly Harness[] = [CLAUDE, CODEX, GEMINI, OPENCODE];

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
  return command.includes(harness.kind) || (harness.launchers?.test(command) ?? false);
}
