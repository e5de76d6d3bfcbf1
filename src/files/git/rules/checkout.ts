// | Command                                                 | Loses                                           |
// | ------------------------------------------------------- | ----------------------------------------------- |
// | `checkout PATH`, `restore PATH`, `checkout-index -f`    | Unstaged changes                                |
// | `checkout REV PATH`                                     | Any change to a file that REV has               |
// | `restore --source=REV`, `restore --staged --worktree`   | Tracked changes, and untracked files in the way |
// | `checkout -f [BRANCH]`, `switch --discard-changes`      | The same, in the whole worktree                 |
// | `checkout BRANCH`, `switch BRANCH`, `restore --staged`  | Nothing                                         |

import { known } from "../flags.ts";
import { type Selection, unstage } from "../forecast.ts";
import type { Word } from "../invocation.ts";
import {
  allMatch,
  type Call,
  type Finding,
  pathOf,
  PATHSPEC_FILE,
  presentIn,
  replacedBy,
  resolve,
  RESTORE_FROM_HEAD,
  type Rule,
  select,
  sourceTree,
} from "../rule.ts";

const COMMON = "q,quiet progress m,merge conflict= recurse-submodules?";
const FOR_BRANCHES = "f,force d,detach t,track? guess orphan= overwrite-ignore ignore-other-worktrees";
const FOR_PATHS = `2,ours 3,theirs p,patch overlay ignore-skip-worktree-bits ${PATHSPEC_FILE}`;
const NEW_BRANCH = ["b", "B", "create", "force-create", "orphan"];

/** `git checkout`. */
export const checkout: Rule = {
  syntax: `b= B= l ${COMMON} ${FOR_BRANCHES} ${FOR_PATHS}`,
  async judge(call): Promise<Finding | undefined> {
    const { args } = call;
    if (args.has("patch", "pathspec-from-file")) return undefined;
    const namesBranch = args.has(...NEW_BRANCH, "detach", "track");
    if (namesBranch && !args.has("force")) return undefined;
    const [first] = args.words;
    const startsWithRevision = args.words.length > 0 &&
      (namesBranch || args.afterDashes !== undefined || first === undefined || await isRevision(call, first));
    const paths = args.operands.slice(startsWithRevision ? 1 : 0);
    if (paths.length === 0) return args.has("force") ? await forceBranch(call, "checkout") : undefined;
    const selection = select(call, paths);
    if (!selection || namesBranch || (args.afterDashes && args.words.length > 1)) return undefined;
    if (!startsWithRevision) return await fromIndex(call, selection, "checkout");
    if (first === undefined && !args.afterDashes) return undefined;
    return await fromRevision(call, selection, first, {
      command: "checkout",
      overlay: !args.negated.has("overlay"),
      narrower: known(["checkout", ...args.negated.has("overlay") ? ["--no-overlay"] : [], first]),
    });
  },
};

/** `git switch`. */
export const switchBranch: Rule = {
  syntax: `c,create= C,force-create= discard-changes ${COMMON} ${FOR_BRANCHES}`,
  judge(call): Promise<Finding | undefined> | undefined {
    const { args } = call;
    // With no branch or starting point, it leaves the files alone.
    return args.has("force", "discard-changes") && args.words.length === 1 ? forceBranch(call, "switch") : undefined;
  },
};

/** `git restore`. */
export const restore: Rule = {
  syntax: `s,source= S,staged W,worktree ignore-unmerged ${COMMON} ${FOR_PATHS}`,
  judge(call): Promise<Finding | undefined> | undefined {
    const { args } = call;
    const selection = select(call, args.operands);
    if (!selection?.pathspecs.length || args.has("patch")) return undefined;
    if (args.has("staged") && !args.has("worktree")) return void call.forecast.note(unstage, selection);
    if (!args.has("source", "staged")) return fromIndex(call, selection, "restore");
    const source = args.has("source") ? args.value("source") : "HEAD";
    return fromRevision(call, selection, source, {
      command: "restore",
      overlay: args.has("overlay"),
      narrower: known([...args.has("staged") ? RESTORE_FROM_HEAD : ["restore"], "--source", source]),
    });
  },
};

/** `git checkout-index`. With `--prefix`, `--temp` or `--stdin` it is not understood, and so no risk. */
export const checkoutIndex: Rule = {
  syntax: "a,all f,force q,quiet u,index n,no-create ignore-skip-worktree-bits",
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast, directory } = call;
    const paths = known(args.operands);
    if (!args.has("force") || !paths || args.has("all") === paths.length > 0) return undefined;
    // It takes the names of files, and no patterns.
    const named = new Set(paths.map((path) => pathOf(call, path)));
    const changes = (await forecast.changes()).filter(({ path, unstaged, conflicted }) =>
      unstaged && !conflicted && (args.has("all") ? path.startsWith(`${directory}/`) : named.has(path))
    );
    return { type: "discard", command: "checkout-index -f", changes, narrower: ["restore"] };
  },
};

async function isRevision(call: Call, word: string): Promise<boolean> {
  if (/^\.\.?(\/|$)/.test(word)) return false;
  return await resolve(call, word) !== undefined || (call.args.has("force") && !!await remoteBranch(call, word));
}

/** The branch of a remote that git would make a local `name` from. */
async function remoteBranch({ forecast }: Call, name: string): Promise<string | undefined> {
  if (/[*?[]/.test(name)) return undefined;
  const found = await forecast.git.lookUp(["for-each-ref", "--format=%(objectname)", `refs/remotes/*/${name}`]);
  return found?.split("\n")[0] || undefined;
}

async function forceBranch(call: Call, name: string): Promise<Finding | undefined> {
  const { args } = call;
  const [target] = args.words;
  if (args.has("merge")) return undefined;
  const created = args.value("b") ?? args.value("create");
  if (created !== undefined && await resolve(call, `refs/heads/${created}`)) return undefined;
  const tree = await sourceTree(call, target) ?? await remoteBranch(call, target!);
  if (tree === undefined) return undefined;
  const changes = await replacedBy(call, tree);
  // Only `--force` replaces an untracked file that is in the way.
  if (!args.has("force") && changes.some(({ untracked }) => untracked)) return undefined;
  return {
    type: "discard",
    command: `${name} ${args.has("force") ? "--force" : "--discard-changes"}`,
    changes,
    narrower: RESTORE_FROM_HEAD,
    afterwards: target === undefined || args.has(...NEW_BRANCH, "detach", "track") ? undefined : [name, target],
  };
}

async function fromIndex(call: Call, selection: Selection, command: string): Promise<Finding | undefined> {
  const { args } = call;
  const unstaged = (await call.forecast.changes(selection)).filter((change) => change.unstaged);
  const side = ["ours", "theirs", "merge", "conflict"].find((flag) => args.has(flag));
  const changes = side ? unstaged : unstaged.filter(({ conflicted }) => !conflicted);
  // Git refuses a conflict, unless it is told which side to take or to pass over it.
  if (changes.length < unstaged.length && !args.has("force", "ignore-unmerged")) return undefined;
  if (changes.length === 0 || !await allMatch(call, selection)) return undefined;
  const flags = side ? [side === "conflict" ? "--merge" : `--${side}`] : [];
  return { type: "discard", command, changes, narrower: [command, ...flags] };
}

/** With `overlay`, a file that the revision lacks stays. */
async function fromRevision(
  call: Call,
  selection: Selection,
  revision: Word,
  { command, overlay, narrower }: { command: string; overlay: boolean; narrower: string[] | undefined },
): Promise<Finding | undefined> {
  const tree = await sourceTree(call, revision);
  if (tree === undefined) return undefined;
  const changes = overlay
    ? await presentIn(call, tree, await call.forecast.changes(selection))
    : await replacedBy(call, tree, selection);
  if (changes.length === 0 || !await allMatch(call, selection, { tree, withoutIndex: overlay })) return undefined;
  return { type: "discard", command, changes, narrower };
}
