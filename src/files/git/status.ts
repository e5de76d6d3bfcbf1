import type { Worktree } from "../../platform/worktree.ts";
import { fields, type GitOptions, GitReader } from "./run.ts";

/** Files by real, absolute path, each with the id of its blob in HEAD if it has one there. */
export type UncommittedFiles = Map<string, { headBlob?: string }>;

/** What in a worktree is not committed. */
export interface Uncommitted {
  /** Every file that differs from HEAD: staged, unstaged, untracked, deleted or in conflict. */
  files: UncommittedFiles;
  /** Whether git ignores the path. It knows the ignored files and directories that existed when git was asked. */
  isIgnored(path: string): boolean;
}

/** How one path differs from HEAD. */
export interface Change {
  path: string;
  headBlob?: string;
  /** The index differs from HEAD. */
  staged?: boolean;
  /** The file differs from the index, which has it. */
  unstaged?: boolean;
  /** The file exists, and the index lacks it. */
  untracked?: boolean;
  /** It may be a whole directory. */
  ignored?: boolean;
  conflicted?: boolean;
  /** No file is there. */
  deleted?: boolean;
  /** `git add -N` has announced it. */
  intended?: boolean;
  /** It is untracked only because an earlier step of the line takes it out of the index. */
  wasStaged?: boolean;
}

/** Lists the uncommitted files of a worktree, without those of its submodules. Throws if git fails or is slow. */
export async function uncommitted(worktree: Worktree, options: GitOptions): Promise<Uncommitted> {
  const changes = await readChanges(new GitReader(worktree, options));
  const ignored = new Set(changes.filter((change) => change.ignored).map((change) => change.path));
  return {
    files: byPath(changes.filter((change) => !change.ignored || change.staged)),
    isIgnored: (path) => isAtOrBelow(path, ignored),
  };
}

// Without the search for renames, git gives both names as a deletion and an addition, and reads no blob. `matching`
// names an ignored directory without walking it. A submodule would be asked with settings of its own.
const STATUS = "status --porcelain=v2 -z --no-renames --untracked-files=all --ignored=matching --ignore-submodules=all"
  .split(" ");

/** The changes that `pathspecs` match, or all. `globals` are git's own flags, such as the `-C` that they start from. */
export async function readChanges(git: GitReader, globals: string[] = [], pathspecs: string[] = []): Promise<Change[]> {
  const changes = new Map<string, Change>();
  for (const line of fields(await git.read([...globals, ...STATUS, "--", ...pathspecs]))) {
    const change = parseLine(line, git.worktree.root);
    // After `git rm --cached`, a file has two lines.
    if (change) changes.set(change.path, { ...changes.get(change.path), ...change });
  }
  return [...changes.values()];
}

/** `changes` as the callers of this folder get them. */
export function byPath(changes: Change[]): UncommittedFiles {
  return new Map(changes.map(({ path, headBlob }) => [path, headBlob === undefined ? {} : { headBlob }]));
}

/** Whether `places` holds `path` or a directory above it. */
export function isAtOrBelow(path: string, places: Set<string>): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (places.has(path.slice(0, end))) return true;
  }
  return false;
}

// 1 XY sub mH mI mW hH hI path            a tracked file; X compares the index with HEAD, Y the file with the index
// u XY sub m1 m2 m3 mW h1 h2 h3 path      a conflict; stage 2 is HEAD's side
// ? path                                  untracked
// ! path                                  ignored
function parseLine(line: string, root: string): Change | undefined {
  const words = line.split(" ");
  const pathFrom = (index: number): string => `${root}/${words.slice(index).join(" ").replace(/\/$/, "")}`;
  const blobAt = (index: number): string | undefined => /^0+$/.test(words[index]!) ? undefined : words[index];
  switch (words[0]) {
    case "1": {
      const [index, file] = words[1]!;
      return {
        path: pathFrom(8),
        headBlob: blobAt(6),
        staged: index !== ".",
        unstaged: file !== ".",
        deleted: index === "D" || file === "D",
        intended: file === "A",
      };
    }
    case "u":
      return { path: pathFrom(10), headBlob: blobAt(8), staged: true, unstaged: true, conflicted: true };
    case "?":
      return { path: pathFrom(1), untracked: true, deleted: false };
    case "!":
      return { path: pathFrom(1), ignored: true, deleted: false };
  }
}
