import type { FileStep, Step } from "../step.ts";
import { TEMPORARY } from "./disk.ts";
import { type Arg, type At, pathOf } from "./shell.ts";

const MOST_MENTIONS = 50;

/** Whether steps tell of `path`: a device has none, nor has a file that `mktemp` named. */
export function isTold(path: string): boolean {
  return !/^\/(dev|proc)\//.test(path) && !path.includes(TEMPORARY);
}

/** Adds a step to those of the line. */
export function add({ scope }: At, step: Step): void {
  scope.budget.spend(1);
  scope.steps.push(scope.background ? { ...step, background: true } : step);
}

/** Adds the step of a file, unless no step tells of that file. */
export function record(at: At, step: FileStep): void {
  if (isTold(step.path)) add(at, step);
}

/** Notes that `path` has text again that derives from its old text. What took that text away was part of an edit. */
export function recordRewrite({ scope: { steps, budget } }: At, path: string): void {
  budget.spend(steps.length / 100);
  for (const [index, step] of steps.entries()) {
    if (!("path" in step) || step.path !== path || step.type === "read") continue;
    const background = step.background && { background: true };
    steps[index] = step.type === "move" ? { type: "replace", path: step.to, ...background } : { ...step, type: "edit" };
  }
}

/** Adds the step of a command that may change any file, and gives the paths that its words may name. */
export function recordUnknown(at: At, words: readonly Arg[] = []): string[] {
  const { shell } = at;
  const paths = words.slice(0, 4 * MOST_MENTIONS)
    .map((word) => word?.replace(/^-[^=]*=?/, ""))
    .map((word) => word && word.length < 256 && !/[\n;]|\(["']|:\/\//.test(word) ? pathOf(shell, word) : undefined);
  const named = [...new Set(paths.filter((path) => path !== undefined))];
  add(at, { type: "unknown", mentions: named.filter(isTold).slice(0, MOST_MENTIONS) });
  shell.disk.stir();
  return named;
}
