// | Command                              | Sweeps up                                               |
// | ------------------------------------ | ------------------------------------------------------- |
// | `add -A`, `add DIRECTORY`, a pattern | Unstaged changes and untracked files; with `-f` ignored |
// | `add -u`                             | Unstaged changes                                        |
// | `commit -a`, `commit DIRECTORY`      | Tracked changes                                         |
// | `add FILE`, `commit FILE`, `commit`  | Nothing                                                 |

import { isTracked, type Selection, stage } from "../forecast.ts";
import { type Call, type Finding, kindAt, pathOf, PATHSPEC_FILE, type Rule, select } from "../rule.ts";
import type { Change } from "../status.ts";

/** `git add`. */
export const add: Rule = {
  syntax: `n,dry-run v,verbose i,interactive p,patch e,edit f,force u,update renormalize N,intent-to-add A,all
    ignore-removal refresh ignore-errors ignore-missing sparse chmod= warn-embedded-repo ${PATHSPEC_FILE}`,
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    if (args.has("dry-run", "refresh") || (args.has("all") && args.has("update"))) return undefined;
    const selection = select(call, args.operands);
    if (!selection || args.has("interactive", "patch", "edit")) return void (forecast.isUnknown = true);
    if (selection.pathspecs.length === 0 && !args.has("all", "update")) return undefined;
    if (args.has("intent-to-add")) return void forecast.note(announce, selection);
    const keepsDeleted = args.has("ignore-removal") || args.negated.has("all");
    const takes = ({ unstaged, untracked, ignored, deleted }: Change): boolean =>
      Boolean(
        unstaged
          ? !(deleted && keepsDeleted)
          : !args.has("update", "renormalize") && (untracked || (ignored && args.has("force"))),
      );
    const changes = (await unnamed(call, selection)).filter(takes);
    forecast.note((change) => takes(change) ? stage(change) : change, selection);
    const command = args.has("all") ? "add -A" : args.has("update") ? "add -u" : "add";
    return { type: "sweep", command, changes, narrower: args.has("force") ? ["add", "-f"] : ["add"] };
  },
};

/** `git commit`. */
export const commit: Rule = {
  syntax: `q,quiet v,verbose F,file= author= date= m,message= c,reedit-message= C,reuse-message= fixup= squash=
    reset-author trailer= s,signoff t,template= e,edit cleanup= status S,gpg-sign? a,all i,include interactive p,patch
    o,only n verify dry-run short branch ahead-behind porcelain long z,null amend post-rewrite u,untracked-files?
    allow-empty allow-empty-message ${PATHSPEC_FILE}`,
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    if (args.has("dry-run", "short", "porcelain", "long", "null")) return undefined;
    const selection = select(call, args.operands);
    if (!selection || args.has("interactive", "patch")) return void (forecast.isUnknown = true);
    const hasPaths = selection.pathspecs.length > 0;
    if (hasPaths && args.has("all")) return undefined;
    const takesFiles = hasPaths || args.has("all");
    const changes = takesFiles ? (await unnamed(call, selection)).filter(isTracked) : [];
    if (takesFiles) forecast.note((change) => isTracked(change) ? undefined : change, selection);
    if (args.has("include") || !(takesFiles || args.has("only"))) forecast.note(commitIndex);
    const message = args.flags.get("message")?.length === 1 ? args.value("message") : undefined;
    // A long message would crowd out the rest of a denial.
    const text = message !== undefined && /^.{1,72}$/.test(message) ? message : "MESSAGE";
    const narrower = [
      "commit",
      ...args.has("amend") ? ["--amend"] : [],
      ...args.negated.has("edit") ? ["--no-edit"] : ["-m", text],
    ];
    return { type: "sweep", command: args.has("all") ? "commit -a" : "commit", changes, narrower };
  },
};

/** The effect of `git add -N`, which stages a deletion as `git add` does. */
function announce(change: Change): Change | undefined {
  if (change.deleted) return stage(change);
  return change.untracked ? { path: change.path, unstaged: true, intended: true } : change;
}

function commitIndex(change: Change): Change | undefined {
  return change.unstaged || change.untracked || change.ignored ? { ...change, staged: false } : undefined;
}

/** The selected changes that no pathspec names by itself. If each names a file, git is not asked. */
async function unnamed(call: Call, selection: Selection): Promise<Change[]> {
  const named = new Set(selection.pathspecs.map((word) => pathOf(call, word.replace(/^:\(literal\)/, ""))));
  if (named.size > 0 && [...named].every((path) => kindAt(path) === "file")) return [];
  const { root } = call.forecast.git.worktree;
  for (const word of selection.pathspecs) if (word.startsWith(":/")) named.add(root + word.slice(1));
  return (await call.forecast.changes(selection)).filter(({ path }) => !named.has(path));
}
