import type { Env } from "../platform/env.ts";
import { findWorktree, type Worktree } from "../platform/worktree.ts";
import { type Uncommitted, uncommitted } from "./git/status.ts";
import { observe } from "./observe.ts";
import type { Pass } from "./pass.ts";
import { below, type Draft } from "./record/draft.ts";
import { type FileRecord, FILES, isBlob, latest, uncommittedChanges } from "./record/file.ts";

/** What git said of a worktree, and when it was asked. */
export interface Status {
  uncommitted: Uncommitted;
  askedAt: number;
}

/** Asks git about a worktree. Undefined if git fails. */
export async function statusOf(
  worktree: Worktree,
  options: { env: Env; signal?: AbortSignal },
): Promise<Status | undefined> {
  const askedAt = Date.now();
  return await uncommitted(worktree, options).then((found) => ({ uncommitted: found, askedAt }), () => undefined);
}

/** After a git command: marks the work in a worktree that is now committed. The daemon's sweep makes up for a failure. */
export async function settleWorktree(
  pass: Pass,
  root: string,
  options: { env: Env; signal: AbortSignal },
): Promise<void> {
  const found = await pass.slow(`status ${root}`, async () => {
    const worktree = findWorktree(root);
    const paths = worktree ? await unsettledFiles(pass.draft, worktree) : [];
    const status = paths.length > 0 && await statusOf(worktree!, options);
    return status && { paths, status };
  });
  if (!found) return;
  for (const path of found.paths) {
    if (pass.draft.isFull) return;
    const record = await observe(pass, path);
    if (settle(path, record, found.status)) pass.draft.set(FILES, [path], record);
  }
}

/** Marks the version of a file that is in HEAD as committed. The record must be up to date. Returns whether it did. */
export function settle(path: string, record: FileRecord, { uncommitted, askedAt }: Status): boolean {
  const dirty = uncommitted.files.get(path);
  const isClean = !dirty && !uncommitted.isIgnored(path) && latest(record).at <= askedAt;
  const inHead = isClean ? latest(record) : record.changes.findLast((change) => isBlob(change, dirty?.headBlob));
  if (!inHead || inHead.committed) return false;
  inHead.committed = true;
  return true;
}

/** The files of a worktree that hold an agent's work which is not known to be committed. */
async function unsettledFiles(draft: Draft, { root }: Worktree): Promise<string[]> {
  const entries = await draft.list(FILES, below(root));
  return entries.filter(({ value }) => uncommittedChanges(value).length > 0).map(({ key: [path] }) => path)
    .filter((path) => findWorktree(path)?.root === root);
}
