// | Command                   | Loses                                              |
// | ------------------------- | -------------------------------------------------- |
// | `rm -f`                   | Changes to the tracked files that it names         |
// | `mv -f`                   | The file at the destination                        |
// | `worktree remove --force` | All that is uncommitted in that worktree           |
// | `apply -R FILE`           | Changes to the files of the patch, if it applies   |

import { statIfPresent } from "../../../platform/files.ts";
import { known } from "../flags.ts";
import { isTracked } from "../forecast.ts";
import { locate, realPath } from "../invocation.ts";
import { allMatch, type Call, type Finding, kindAt, pathOf, PATHSPEC_FILE, type Rule, select } from "../rule.ts";
import { fields } from "../run.ts";
import type { Change } from "../status.ts";

/** `git rm`. Without `-f` it refuses a changed file. */
export const rm: Rule = {
  syntax: `n,dry-run q,quiet cached f,force r ignore-unmatch sparse ${PATHSPEC_FILE}`,
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    const selection = select(call, args.operands);
    if (!selection?.pathspecs.length || !args.has("force", "cached") || args.has("dry-run")) return undefined;
    if (!args.has("r") && selection.pathspecs.some((word) => kindAt(pathOf(call, word)) === "directory")) return;
    if (args.has("cached")) return void forecast.note(untrack, selection);
    const changes = (await forecast.changes(selection))
      .filter((change) => isTracked(change) && !change.deleted && !change.untracked && !change.ignored);
    if (changes.length === 0 || !(args.has("ignore-unmatch") || await allMatch(call, selection))) return undefined;
    return { type: "discard", command: "rm -f", changes, narrower: ["rm", "-f"] };
  },
};

/** `git mv`. Without `-f` it refuses to replace a file. */
export const mv: Rule = {
  syntax: "v,verbose n,dry-run f,force k sparse",
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    const sources = known(args.operands)?.map((word) => pathOf(call, word)) ?? [];
    const target = sources.pop();
    if (!target || sources.length === 0 || !args.has("force") || args.has("dry-run")) return undefined;
    const intoDirectory = kindAt(target) === "directory";
    if (!intoDirectory && sources.length > 1) return undefined;
    const replaced = sources.flatMap((source) => {
      const path = intoDirectory ? target + source.slice(source.lastIndexOf("/")) : target;
      return path !== source && kindAt(source) === "file" && kindAt(path) === "file" ? [path] : [];
    });
    if (replaced.length === 0) return undefined;
    const all = await forecast.changes({ globals: ["--literal-pathspecs"], pathspecs: [...sources, ...replaced] });
    if (all.some((change) => sources.includes(change.path) && !isTracked(change))) return undefined;
    return { type: "discard", command: "mv -f", changes: all.filter(({ path }) => replaced.includes(path)) };
  },
};

/** `git worktree`. */
export const worktree: Rule = {
  syntax: "f,force",
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast: { git } } = call;
    const [action, name, ...more] = args.operands;
    if (action !== "remove" || name === undefined || more.length > 0 || !args.has("force")) return undefined;
    const root = await worktreeNamed(call, name);
    const target = locate(root)?.worktree;
    if (!target || target.root !== root || target.repository !== git.worktree.repository) return undefined;
    const isLocked = kindAt(`${target.gitDir}/locked`) && args.flags.get("force")!.length < 2;
    if (target.gitDir === target.repository || isLocked) return undefined;
    const changes = await call.forecastOf(target).changes();
    return { type: "discard", command: "worktree remove --force", changes, worktree: target };
  },
};

/** `git apply`. A patch on standard input, or one that an earlier command of the line writes, cannot be judged. */
export const apply: Rule = {
  syntax: `R,reverse index 3,3way v,verbose q,quiet p= C= whitespace= ignore-whitespace ignore-space-change recount
    unidiff-zero exclude= include= directory=`,
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    const patches = known(args.operands);
    if (!args.has("reverse") || !patches?.length || !patches.every((word) => isRegular(pathOf(call, word)))) return;
    const flags = [...args.flags].filter(([name]) => name !== "3way").flatMap(([name, values]) =>
      values.map((value) =>
        name.length === 1 ? `-${name}${value}` : `--${name}${value === undefined ? "" : `=${value}`}`
      )
    );
    const counts = await forecast.git.read([
      ...call.globals,
      "apply",
      "--check",
      "--numstat",
      "-z",
      ...flags,
      "--",
      ...patches,
    ]);
    const patched = new Set(
      fields(counts).map((line) => `${forecast.git.worktree.root}/${line.replace(/^\S+\t\S+\t/, "")}`),
    );
    const changes = (await forecast.changes()).filter(({ path }) => patched.has(path));
    return { type: "discard", command: "apply -R", changes };
  },
};

function untrack(change: Change): Change {
  const { path, headBlob, deleted } = change;
  if (!isTracked(change) || deleted) return change;
  return { path, headBlob, staged: headBlob !== undefined, untracked: true, wasStaged: true };
}

/** Git takes the last parts of a worktree's path for its name, if only one ends so, and otherwise a path. */
async function worktreeNamed(call: Call, name: string): Promise<string | undefined> {
  const list = await call.forecast.git.lookUp(["worktree", "list", "--porcelain"]) ?? "";
  const roots = [...list.matchAll(/^worktree (.*)$/gm)].map(([, root]) => root!).filter((root) =>
    root.endsWith(`/${name}`)
  );
  return realPath(roots.length === 1 ? roots[0]! : pathOf(call, name));
}

function isRegular(path: string): boolean {
  return statIfPresent(path)?.isFile ?? false;
}
