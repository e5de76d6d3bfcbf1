import { SECOND } from "./duration.ts";
import type { Env } from "./env.ts";
import { BusError } from "./errors.ts";
import { absolutePath } from "./files.ts";
import { runTool } from "./process/run_tool.ts";

/** The absolute paths of the files that git is about to commit, with deletions and both names of a rename. */
export async function stagedFiles({ env, cwd }: { env: Env; cwd: string | undefined }): Promise<string[]> {
  const failure = (cause: string): BusError =>
    new BusError("git_failed", `cannot list the staged files: ${cause}`, {
      hint: "run it inside a git worktree, or name the files",
    });
  const options = { env, cwd, timeoutMs: 30 * SECOND, failure };
  const top = await git(["rev-parse", "--show-toplevel"], options);
  const names = await git(["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"], options);
  return names.split("\0").filter(Boolean).map((name) => `${top}/${name}`);
}

/** Where git looks for the hooks of the repository around `cwd`, and the folder that its worktrees have in common. */
export async function gitFolders(
  { env, cwd }: { env: Env; cwd: string | undefined },
): Promise<{ hooks: string; common: string }> {
  const failure = (cause: string): BusError =>
    new BusError("no_repository", `git says: ${cause.replace(/^fatal: /, "")}`, {
      hint: "run `muxbus setup --git` inside a repository",
    });
  const folder = async (...args: string[]): Promise<string> =>
    absolutePath(await git(["rev-parse", ...args], { env, cwd, timeoutMs: 10 * SECOND, failure }), cwd);
  return { hooks: await folder("--git-path", "hooks"), common: await folder("--git-common-dir") };
}

/** Those of `paths` that git, or the ignore file `also`, leaves out. None outside a repository, or if git fails. */
export async function gitIgnored(
  paths: string[],
  { cwd, env, also }: { cwd: string; env: Env; also: string },
): Promise<Set<string>> {
  const args = ["-C", cwd, "-c", `core.excludesFile=${also}`, "check-ignore", "--no-index", "--stdin", "-z"];
  const result = await runTool("git", args, { env, timeoutMs: SECOND, input: paths.join("\0") }).catch(() => {});
  return new Set(result?.stdout.split("\0"));
}

/** What git prints, without its last line break. */
export async function git(
  args: string[],
  { failure, ...options }: { env: Env; cwd?: string; timeoutMs: number; failure(cause: string): BusError },
): Promise<string> {
  const { code, stdout, stderr } = await runTool("git", args, options);
  if (code !== 0) throw failure(stderr.trim().split("\n")[0]!);
  return stdout.replace(/\n$/, "");
}
