import type { Worktree } from "../../platform/worktree.ts";
import type { GitStep } from "../step.ts";
import { locate, parseInvocation } from "./invocation.ts";

const names = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** They change no file of the worktree, and leave HEAD's commit as it is. */
const LEAVE_FILES = names(`
  add annotate blame branch cat-file check-attr check-ignore check-ref-format cherry commit-graph commit-tree config
  count-objects describe diff diff-files diff-index diff-tree fetch for-each-ref fsck gc grep hash-object help log
  ls-files ls-remote ls-tree maintenance merge-base merge-tree mktree name-rev notes pack-refs prune push range-diff
  reflog remote repack rev-list rev-parse shortlog show show-branch show-ref stage status tag update-index var
  verify-commit verify-tag version whatchanged write-tree`);

/** They change no file either, but can move HEAD. */
const MOVE_HEAD = names("commit symbolic-ref update-ref");

const CHANGE_FILES = names(`
  am apply archive bisect bundle checkout checkout-index cherry-pick clean clone format-patch init merge mv pull
  read-tree rebase reset restore revert rm sparse-checkout stash submodule switch worktree`);

/** The first words that make a command of `CHANGE_FILES` only print. */
const ONLY_PRINT: Map<string, string[]> = new Map([
  ["stash", ["list", "show"]],
  ["worktree", ["list"]],
  ["submodule", ["status", "summary"]],
  ["bisect", ["log"]],
  ["sparse-checkout", ["list"]],
]);

/** Whether the step can change a file of the worktree. An alias can. It runs no process. */
export function mayChangeFiles(step: GitStep): boolean {
  const { name, args } = parseInvocation(step);
  if (name === undefined) return true;
  if (args[0] === "--help" || ONLY_PRINT.get(name)?.includes(args[0] ?? "")) return false;
  return !LEAVE_FILES.has(name) && !MOVE_HEAD.has(name);
}

/** Whether the step can change which files are uncommitted. It runs no process. */
export function mayCommit(step: GitStep): boolean {
  return mayChangeFiles(step) || MOVE_HEAD.has(parseInvocation(step).name!);
}

/** The worktree that the step runs in, after its `-C`. It runs no process. */
export function worktreeOf(step: GitStep): Worktree | undefined {
  return locate(parseInvocation(step).directory)?.worktree;
}

/** Whether `name` is known as a command of git's own, which no alias can replace. */
export function isBuiltIn(name: string): boolean {
  return LEAVE_FILES.has(name) || MOVE_HEAD.has(name) || CHANGE_FILES.has(name);
}
