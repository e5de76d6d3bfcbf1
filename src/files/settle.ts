import { findWorktree, type Worktree } from "../platform/worktree.ts";
import type { Uncommitted } from "./git/status.ts";
import { below, type Draft } from "./record/draft.ts";
import { type FileRecord, FILES, latest, uncommittedChanges } from "./record/file.ts";

/** What git said of a worktree, and when it was asked. */
export interface Status {
  uncommitted: Uncommitted;
  askedAt: number;
}

/** The files of a worktree that hold an agent's work which is not known to be committed. */
export async function unsettledFiles(draft: Draft, { root }: Worktree): Promise<string[]> {
  const entries = await draft.list(FILES, below(root));
  return entries.filter(({ value }) => uncommittedChanges(value).length > 0).map(({ key: [path] }) => path)
    .filter((path) => findWorktree(path)?.root === root);
}

/** Marks the version of a file that is in HEAD as committed. The record must be up to date. Returns whether it did. */
export function settle(path: string, record: FileRecord, { uncommitted, askedAt }: Status): boolean {
  const dirty = uncommitted.files.get(path);
  const isClean = !dirty && !uncommitted.isIgnored(path) && latest(record).at <= askedAt;
  const inHead = isClean ? latest(record) : record.changes.findLast(({ version }) => version === dirty?.headBlob);
  if (!inHead || inHead.committed) return false;
  inHead.committed = true;
  return true;
}
