import type { ToolCall } from "../harnesses/tool_call.ts";
import type { Env } from "../platform/env.ts";
import { absolutePath, expandHome } from "../platform/files.ts";
import { byteLength } from "../platform/limits.ts";
import { isLink, realPath } from "./disk.ts";
import type * as ShellReader from "./shell_reader.ts";
import type { FileStep, Step } from "./step.ts";

// So that a page of a watch list fits into one stored value.
const MAX_PATH = 900;
const UNTRACKED = /^\/(dev|proc|sys)\/|\/\.git\//;

/** Gives the module `files/shell_reader.ts`. */
export type LoadShellReader = () => Promise<typeof ShellReader>;

/** What a tool call does, in order. `cwd` is real. */
export async function stepsOfCall(
  call: ToolCall,
  { cwd, env }: { cwd: string; env: Env },
  loadShellReader: LoadShellReader,
): Promise<Step[]> {
  const absolute = (path: string): string => absolutePath(expandHome(path, env), cwd);
  if (call.command === undefined) {
    return call.files.map((use) => ({
      ...use,
      path: absolute(use.path),
      ...use.type === "move" && { to: absolute(use.to) },
    }));
  }
  const { stepsOfLine } = await loadShellReader();
  return stepsOfLine(call.command, { cwd: call.directory ? realPath(absolute(call.directory)) : cwd, env });
}

/** Whether a step names its file. */
export function isFileStep(step: Step): step is FileStep {
  return step.type !== "git" && step.type !== "unknown";
}

/** The paths that a step changes. */
export function changedPaths(step: FileStep): string[] {
  if (step.type === "read") return [];
  return step.type === "move" ? [step.path, step.to] : [step.path];
}

/** The steps on files that the record can hold, with real paths. Removing or moving a link touches no such file. */
export function trackedSteps(steps: Step[]): FileStep[] {
  return steps.filter(isFileStep).flatMap((step): FileStep[] => {
    if ((step.type === "remove" || step.type === "move") && isLink(step.path)) return [];
    if (step.type === "move" && isLink(step.to)) return [{ ...step, type: "edit", path: realPath(step.path) }];
    return [{ ...step, path: realPath(step.path), ...step.type === "move" && { to: realPath(step.to) } }];
  }).filter((step) => [step.path, ...changedPaths(step)].every(isTrackable));
}

/** Whether the record can hold a path. */
export function isTrackable(path: string): boolean {
  return !UNTRACKED.test(path) && byteLength(path) <= MAX_PATH;
}
