import { fingerprint } from "../../platform/fingerprint.ts";
import { findWorktree, type Worktree } from "../../platform/worktree.ts";
import type { Table } from "../../store/table.ts";
import { isDirectory } from "../disk.ts";
import type { Pass } from "../pass.ts";
import { type FileRecord, FILES } from "../record/file.ts";
import { post } from "../record/inbox.ts";
import { shownName, shownPath } from "../wording.ts";

/** The worktrees in which an agent has written a path, by a fingerprint of their repository. `path` starts with `/`. */
export const WRITTEN_IN: Table<[repository: number, path: string, root: string], true> = { name: "file-written" };

const MAX_PAIRS = 200;

/** After a write by the calling agent: tells it and each live agent that has changed the path in another worktree. */
export async function noteOverlaps(pass: Pass, file: { path: string; record: FileRecord }): Promise<void> {
  const { draft } = pass;
  const worktree = findWorktree(file.path);
  if (!worktree) return;
  const prefix = [fingerprint(worktree.repository), file.path.slice(worktree.root.length)] as const;
  draft.set(WRITTEN_IN, [...prefix, worktree.root], true);
  if (!isDirectory(`${worktree.repository}/worktrees`)) return;
  for (const { key: [, path, root] } of await draft.list(WRITTEN_IN, { prefix })) {
    const theirs = root !== worktree.root && await draft.get(FILES, [root + path]);
    if (theirs) await tellPairs(pass, { ...file, worktree }, { path: root + path, record: theirs, root });
  }
}

async function tellPairs(
  { draft, herd, me }: Pass,
  mine: { path: string; record: FileRecord; worktree: Worktree },
  theirs: { path: string; record: FileRecord; root: string },
): Promise<void> {
  // What this worktree has had as well is merged, or was the common start.
  const shared = theirs.record.changes.findLastIndex(({ version }) =>
    mine.record.changes.some((own) => own.version === version)
  );
  const authors = theirs.record.changes.slice(shared + 1).flatMap(({ by, certain }) => certain && by ? [by.key] : []);
  for (const key of new Set(authors)) {
    const pair = [me.key, key].sort((a, b) => a - b).join(" ");
    if (key === me.key || mine.record.pairsTold?.includes(pair)) continue;
    const other = (await herd.members(draft)).get(key);
    if (!other) continue;
    const path = shownPath(mine.path, mine.worktree.root);
    const line = (name: string, root: string): string =>
      `${path} is also being changed by ${shownName(name)}, in the worktree ${shownPath(root, "/")}`;
    await post(draft, me.key, "lines", line(other.agent.id, theirs.root));
    await post(draft, key, "lines", line(me.id, mine.worktree.root));
    for (const { path, record } of [mine, theirs]) {
      record.pairsTold = [...record.pairsTold ?? [], pair].slice(-MAX_PAIRS);
      draft.set(FILES, [path], record);
    }
  }
}
