// | `stash`, `stash push`, `stash save` with | Hides                                |
// | ---------------------------------------- | ------------------------------------ |
// | No flag                                  | Tracked changes                      |
// | `-u`; `-a`                               | Untracked files too; ignored too     |
// | `--keep-index`                           | Not the files that are only staged   |
// | `--staged`                               | Staged changes, whatever it names    |

import type { Arguments } from "../flags.ts";
import { isTracked } from "../forecast.ts";
import { allMatch, type Finding, PATHSPEC_FILE, resolve, type Rule, select } from "../rule.ts";
import type { Change } from "../status.ts";

/** The flags that a narrower command keeps. With `--staged` it would not be narrower. */
const CHOICES = ["include-untracked", "all", "keep-index"];

/** `git stash`. */
export const stash: Rule = {
  syntax: `k,keep-index S,staged p,patch q,quiet u,include-untracked a,all m,message= index ${PATHSPEC_FILE}`,
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    const action = args.words.length > 0 ? args.all[0] : "push";
    if (action === "pop" || action === "apply") return void forecast.stashes.pop()?.();
    if ((action !== "push" && action !== "save") || args.has("patch", "index")) return undefined;
    if (args.has("staged") && args.has("include-untracked", "all")) return undefined;
    // The words after `save` are its message.
    const selection = select(call, action === "save" ? [] : [...args.words.slice(1), ...args.afterDashes ?? []]);
    if (!selection) return undefined;
    const changes = (await forecast.changes(args.has("staged") ? undefined : selection)).filter((change) =>
      isHidden(change, args)
    );
    if (changes.length === 0) return undefined;
    const isRefused = (await forecast.changes()).some(({ conflicted, intended }) => conflicted || intended) ||
      (args.has("staged") && changes.some(({ unstaged }) => unstaged)) ||
      !await allMatch(call, selection, { untracked: args.has("include-untracked", "all") }) ||
      (!changes.some(({ headBlob }) => headBlob) && !await resolve(call, "HEAD") && !forecast.hasNewRevisions);
    if (isRefused) return undefined;
    const flags = CHOICES.filter((flag) => args.has(flag)).map((flag) => `--${flag}`);
    return { type: "discard", command: "stash", changes, narrower: ["stash", "push", ...flags] };
  },
};

function isHidden(change: Change, args: Arguments): boolean | undefined {
  if (args.has("staged")) return change.staged;
  if (isTracked(change)) return change.unstaged || !args.has("keep-index");
  return args.has("all") || (change.untracked && args.has("include-untracked"));
}
