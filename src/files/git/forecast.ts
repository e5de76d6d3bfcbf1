import type { GitReader } from "./run.ts";
import { type Change, readChanges } from "./status.ts";

/** Some files of a worktree, as a command names them. No pathspec means all files. */
export interface Selection {
  /** The flags that make git read the pathspecs as the command would. */
  globals: string[];
  pathspecs: string[];
}

/** What a step makes of a change. Undefined means that the file no longer differs from HEAD. */
export type Effect = (change: Change) => Change | undefined;

/**
 * The uncommitted files of a worktree as they will be at some step of a line, if all earlier steps succeed. Noting a
 * step runs nothing: git is asked only once a later step needs the answer.
 */
export class Forecast {
  /** An earlier step may have made a revision that does not exist yet. */
  hasNewRevisions: boolean = false;
  /** An earlier step may have committed files that cannot be told. */
  isUnknown: boolean = false;
  /** What undoes each stash that the line has made. */
  readonly stashes: (() => void)[] = [];
  readonly #steps: Set<{ selection?: Selection; effect: Effect }> = new Set();
  readonly #answers: Map<string, Promise<Change[]>> = new Map();

  constructor(readonly git: GitReader) {}

  /** Notes that a step has `effect` on the selected files, or on all. Returns a function that takes it back. */
  note(effect: Effect, selection?: Selection): () => void {
    const step = { selection, effect };
    this.#steps.add(step);
    return () => void this.#steps.delete(step);
  }

  /** The selected changes, or all, after the steps noted so far. */
  async changes(selection?: Selection): Promise<Change[]> {
    let changes = await this.#now(selection);
    for (const step of this.#steps) {
      if (changes.length === 0) break;
      const selected = step.selection?.pathspecs.length
        ? new Set((await this.#now(step.selection)).map(({ path }) => path))
        : undefined;
      changes = changes.flatMap((change) => selected?.has(change.path) === false ? change : step.effect(change) ?? []);
    }
    return changes;
  }

  #now(selection: Selection | undefined): Promise<Change[]> {
    const { globals, pathspecs } = selection?.pathspecs.length ? selection : { globals: [], pathspecs: [] };
    const key = JSON.stringify([globals, pathspecs]);
    if (!this.#answers.has(key)) this.#answers.set(key, readChanges(this.git, globals, pathspecs));
    return this.#answers.get(key)!;
  }
}

/** The effect of `git add`. */
export function stage({ path, headBlob, deleted }: Change): Change | undefined {
  return deleted && headBlob === undefined ? undefined : { path, headBlob, deleted, staged: true };
}

/** The effect of `git reset`, which keeps the files. */
export function unstage(change: Change): Change | undefined {
  const { path, headBlob, deleted } = change;
  if (!change.staged && !change.intended) return change;
  if (headBlob !== undefined) return { path, headBlob, deleted, unstaged: true };
  return deleted ? undefined : { path, untracked: true, wasStaged: true };
}

/** Whether HEAD or the index has the file. */
export function isTracked({ staged, unstaged }: Change): boolean {
  return Boolean(staged || unstaged);
}
