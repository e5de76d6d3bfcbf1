import { findWorktree } from "../../platform/worktree.ts";
import { ABSENT, realPath } from "../disk.ts";
import { mayChangeFiles, mayCommit, worktreeOf } from "../git/commands.ts";
import { observe } from "../observe.ts";
import { areaOf, type Pass } from "../pass.ts";
import { RUNNING_CALLS, type RunningCall } from "../record/calls.ts";
import { FILES, latest } from "../record/file.ts";
import { asAuthor } from "../record/tracked_agent.ts";
import type { FileStep, GitStep, Step } from "../step.ts";
import { changedPaths, isTrackable, trackedSteps } from "../steps_of_call.ts";

// Of the paths in one call's steps, and again in its mentions. The files past that are found by looking again.
const MAX_CHARS = 10_000;
const MAX_DIRECTORIES = 8;

/** Notes a call that is about to run, and the state of its files, so that its end can tell what it has changed. */
export async function beginCall(
  pass: Pass,
  { id, isShell }: { id: string; isShell: boolean },
  steps: Step[],
): Promise<void> {
  const { draft, me, owner, now } = pass;
  const unknown = steps.filter((step) => step.type === "unknown");
  const git = steps.filter((step) => step.type === "git");
  const rootsOf = (some: GitStep[]): string[] => [...new Set(some.flatMap((step) => worktreeOf(step)?.root ?? []))];
  const mentions = fitting([...new Set(unknown.flatMap((step) => step.mentions))].filter(isTrackable));
  const running: RunningCall = {
    by: asAuthor(me),
    owner,
    from: now,
    areas: [...unknown.length > 0 ? areasAround(pass, mentions) : [], ...rootsOf(git.filter(mayChangeFiles))],
    mentions,
    gitRoots: rootsOf(git.filter(mayCommit)),
    steps: [],
  };
  const tracked = trackedSteps(steps);
  for (const step of fitting(tracked)) {
    if (draft.isFull) break;
    running.steps.push({ ...step, before: await numbersBefore(pass, step) });
  }
  const leftOut = tracked.slice(running.steps.length).flatMap(changedPaths);
  if (leftOut.length > 0) running.areas.push(...areasAround(pass, leftOut));
  // A shell line with no steps is noted too, or its end would have to read it again.
  if (isShell || running.steps.length + running.areas.length + running.gitRoots.length > 0) {
    draft.set(RUNNING_CALLS, [me.key, id], running);
  }
}

/** The agent's own area, and the other worktrees that some paths lead to, as after `cd ../other`. */
function areasAround(pass: Pass, paths: string[]): string[] {
  const directories = new Set(paths.map((path) => path.slice(0, path.lastIndexOf("/"))));
  const roots = [...directories].slice(0, MAX_DIRECTORIES).flatMap((path) =>
    findWorktree(realPath(`${path}/`))?.root ?? []
  );
  return [...new Set([areaOf(pass), ...roots])];
}

async function numbersBefore(pass: Pass, step: FileStep): Promise<number[]> {
  const numbers: number[] = [];
  for (const path of step.type === "read" ? [step.path] : changedPaths(step)) {
    const record = await observe(pass, path);
    const { n, version } = latest(record);
    const isWorthKeeping = step.type !== "read" || version !== ABSENT;
    if (isWorthKeeping && !await pass.draft.get(FILES, [path])) pass.draft.set(FILES, [path], record);
    numbers.push(isWorthKeeping ? n : 0);
  }
  return numbers;
}

function fitting<T>(items: T[]): T[] {
  let left = MAX_CHARS;
  return items.filter((item) => (left -= JSON.stringify(item).length) >= 0);
}
