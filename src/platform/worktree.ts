/** One checkout of a git repository. All three paths are real and absolute. */
export interface Worktree {
  /** Its top directory. */
  root: string;
  /** Where git keeps its HEAD and its index. */
  gitDir: string;
  /** The git directory that all worktrees of the repository share. */
  repository: string;
}

/** The innermost worktree at or above the real, absolute `path`, which need not exist. It does not run git. */
export function findWorktree(path: string): Worktree | undefined {
  for (let root = path; root !== ""; root = root.slice(0, root.lastIndexOf("/"))) {
    const worktree = worktreeAt(root);
    if (worktree) return worktree;
  }
  return undefined;
}

function worktreeAt(root: string): Worktree | undefined {
  try {
    const marker = `${root}/.git`;
    if (Deno.statSync(marker).isDirectory) {
      const gitDir = Deno.realPathSync(marker);
      return { root, gitDir, repository: gitDir };
    }
    const gitDir = pathIn(marker, root);
    // A submodule's git directory is a repository of its own.
    return {
      root,
      gitDir,
      repository: /\/worktrees\/[^/]+$/.test(gitDir) ? pathIn(`${gitDir}/commondir`, gitDir) : gitDir,
    };
  } catch {
    return undefined;
  }
}

/** The real path that one of git's pointer files holds. A relative one starts at `base`. */
function pathIn(file: string, base: string): string {
  // Opening a FIFO would hold up the daemon, and with it every hook.
  if (!Deno.statSync(file).isFile) throw new Error(`${file} is not a regular file`);
  const path = Deno.readTextFileSync(file).replace(/^gitdir: /, "").trimEnd();
  return Deno.realPathSync(path.startsWith("/") ? path : `${base}/${path}`);
}
