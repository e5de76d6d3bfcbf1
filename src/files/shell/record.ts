import type { FileStep } from "../step.ts";
import { TEMPORARY } from "./disk.ts";
import { type Arg, type At, pathOf } from "./shell.ts";

const MOST_MENTIONS = 50;

/** Whether steps tell of `path`: a device has none, nor has a file that `mktemp` named. */
export function isTold(path: string): boolean {
  return !/^\/(dev|proc)\//.test(path) && !path.includes(TEMPORARY);
}

/** Adds a step. The caller may still change its type. */
export function record({ scope }: At, step: FileStep): FileStep {
  scope.budget.spend(1);
  if (scope.background) step.background = true;
  if (isTold(step.path)) scope.steps.push(step);
  return step;
}

/** Adds the step of a command that may change any file, and gives the paths that its words may name. */
export function recordUnknown({ shell, scope }: At, words: readonly Arg[] = []): string[] {
  const paths = words.slice(0, 4 * MOST_MENTIONS)
    .map((word) => word?.replace(/^-[^=]*=?/, ""))
    .map((word) => word && word.length < 256 && !/[\n;]|:\/\//.test(word) ? pathOf(shell, word) : undefined);
  const named = [...new Set(paths.filter((path) => path !== undefined))];
  scope.steps.push({ type: "unknown", mentions: named.filter(isTold).slice(0, MOST_MENTIONS) });
  shell.disk.stirred = true;
  return named;
}
