// | Command                                                 | Loses                                            |
// | ------------------------------------------------------- | ------------------------------------------------ |
// | `reset --hard`, `read-tree -u --reset`                  | Tracked changes, and untracked files in the way  |
// | `rebase --abort`, `rebase --skip`                       | The same, during a rebase                        |
// | `reset --merge`                                         | Staged changes and conflicts                     |
// | `--abort` or `--skip` of merge, cherry-pick, revert, am | The same, while that command is under way        |
// | `reset`, `--mixed`, `--keep`, `--soft`                  | Nothing. All but `--soft` empty the staging area |

import { unstage } from "../forecast.ts";
import {
  type Call,
  type Finding,
  kindAt,
  PATHSPEC_FILE,
  presentIn,
  replacedBy,
  RESTORE_FROM_HEAD,
  type Rule,
  select,
  sourceTree,
} from "../rule.ts";

const MODES = ["soft", "mixed", "hard", "merge", "keep"];

/** `git reset`. */
export const reset: Rule = {
  syntax: `${MODES.join(" ")} q,quiet refresh recurse-submodules? p,patch N,intent-to-add ${PATHSPEC_FILE}`,
  async judge(call): Promise<Finding | undefined> {
    const { args } = call;
    const mode = [...args.flags.keys()].findLast((flag) => MODES.includes(flag));
    if (mode === "soft" || args.has("patch")) return undefined;
    if (mode !== "hard" && mode !== "merge") return noteUnstaging(call);
    if (args.words.length > 1 || args.afterDashes?.length || args.has("pathspec-from-file")) return undefined;
    const [revision] = args.words;
    const tree = await sourceTree(call, revision);
    if (tree === undefined) return undefined;
    if (mode === "merge") return await resetMerge(call, "reset --merge", tree);
    return {
      type: "discard",
      command: "reset --hard",
      changes: await replacedBy(call, tree),
      narrower: RESTORE_FROM_HEAD,
      afterwards: revision === undefined || revision === "HEAD" ? undefined : ["reset", "--keep", revision],
    };
  },
};

/** `git read-tree`. */
export const readTree: Rule = {
  syntax: "m u i reset empty trivial aggressive v,verbose q,quiet n,dry-run sparse-checkout recurse-submodules?",
  async judge(call): Promise<Finding | undefined> {
    const { args } = call;
    if (!args.has("u") || !args.has("reset") || args.has("dry-run", "m", "i") || args.operands.length !== 1) return;
    const tree = await sourceTree(call, args.operands[0]);
    if (tree === undefined) return undefined;
    const changes = await replacedBy(call, tree);
    return { type: "discard", command: "read-tree -u --reset", changes, narrower: RESTORE_FROM_HEAD };
  },
};

/** `git merge`. */
export const merge: Rule = givingUp("merge", "abort", ["MERGE_HEAD"]);
/** `git cherry-pick`. */
export const cherryPick: Rule = givingUp("cherry-pick", "abort skip", ["CHERRY_PICK_HEAD"]);
/** `git revert`. */
export const revert: Rule = givingUp("revert", "abort skip", ["REVERT_HEAD"]);
/** `git am`. */
export const am: Rule = givingUp("am", "abort skip", ["rebase-apply/applying"]);
/** `git rebase`. */
export const rebase: Rule = givingUp("rebase", "abort skip", ["rebase-merge", "rebase-apply/rebasing"]);

/** The rule of a command that resets the files when it gives up. One of `markers` exists while it is under way. */
function givingUp(name: string, syntax: string, markers: string[]): Rule {
  return {
    syntax,
    async judge(call): Promise<Finding | undefined> {
      const [flag] = call.args.flags.keys();
      const { gitDir } = call.forecast.git.worktree;
      if (!flag || call.args.operands.length > 0 || !markers.some((marker) => kindAt(`${gitDir}/${marker}`))) return;
      const command = `${name} --${flag}`;
      if (name !== "rebase") return await resetMerge(call, command);
      return { type: "discard", command, changes: await replacedBy(call, "HEAD") };
    },
  };
}

async function resetMerge(call: Call, command: string, tree: string = "HEAD"): Promise<Finding | undefined> {
  const all = await call.forecast.changes();
  const inTheWay = await presentIn(call, tree, all.filter(({ staged, untracked }) => untracked && !staged));
  if (inTheWay.length > 0) return undefined;
  const changes = all.filter(({ staged, untracked }) => staged && !untracked);
  // Git refuses if a staged file has changed again.
  if (changes.some(({ unstaged, conflicted, deleted }) => unstaged && !conflicted && !deleted)) return undefined;
  return { type: "discard", command, changes };
}

function noteUnstaging(call: Call): undefined {
  const { words, afterDashes } = call.args;
  // To tell a revision from a path without git: a path is there.
  const startsWithPath = words[0] !== undefined && kindAt(`${call.directory}/${words[0]}`);
  const selection = select(call, afterDashes ?? (startsWithPath ? words : words.slice(1)));
  if (selection) call.forecast.note(unstage, selection);
}
