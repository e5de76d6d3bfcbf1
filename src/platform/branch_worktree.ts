import { MINUTE } from "./duration.ts";
import type { Env } from "./env.ts";
import { BusError } from "./errors.ts";
import { statIfPresent } from "./files.ts";
import { git } from "./git.ts";
import { MAX_NAME, withinLimit } from "./limits.ts";

// A checkout of a large repository runs its filters and hooks too.
const CHECKOUT_MS = 10 * MINUTE;

/**
 * The worktree that has `branch` checked out, in the repository around `cwd`. If there is none, it is made in
 * `REPOSITORY.worktrees/BRANCH`. A branch that exists neither here nor on a remote starts at the HEAD of `cwd`.
 */
export async function worktreeOfBranch(branch: string, { env, cwd }: { env: Env; cwd: string }): Promise<string> {
  const run = (args: string[], failure: (cause: string) => BusError): Promise<string> =>
    git(args, { env, cwd, timeoutMs: CHECKOUT_MS, failure });
  const failed = (cause: string): BusError =>
    new BusError("git_failed", `cannot make a worktree for ${branch}: ${cause.replace(/^fatal: /, "")}`);
  const listing = await run(
    ["worktree", "list", "--porcelain"],
    (cause) =>
      new BusError("no_repository", `git says: ${cause.replace(/^fatal: /, "")}`, {
        hint: "--worktree needs a repository: run it inside one, or name one with --cwd",
      }),
  );
  const badName = (): BusError => new BusError("usage", `"${branch}" cannot be a branch's name`);
  // git expands a name such as @{-1}.
  if (await run(["check-ref-format", "--branch", withinLimit("the branch", branch, MAX_NAME)], badName) !== branch) {
    throw badName();
  }

  const worktrees = listing.split("\n\n").map((entry) => entry.split("\n"));
  const pathOf = ([first = ""]: string[] = []): string => first.replace(/^worktree /, "");
  const existing = pathOf(worktrees.find((lines) => lines.includes(`branch refs/heads/${branch}`)));
  if (existing && statIfPresent(existing)) return existing;
  if (existing) {
    throw new BusError("no_directory", `the worktree of ${branch}, ${existing}, has been removed`, {
      hint: "have git forget it with `git worktree prune`",
    });
  }

  const path = `${pathOf(worktrees[0])}.worktrees/${branch}`;
  const names = [`refs/heads/${branch}`, `refs/remotes/*/${branch}`];
  const refs = (await run(["for-each-ref", "--format=%(refname)", ...names], failed)).split("\n");
  const isKnown = refs.some((ref) => ref.endsWith(`/${branch}`));
  await run(["worktree", "add", "--quiet", ...isKnown ? [path, branch] : ["-b", branch, path]], failed);
  return path;
}
