import { shellQuote } from "../../platform/text.ts";
import type { Worktree } from "../../platform/worktree.ts";
import type { GitStep } from "../step.ts";
import { expandAliases } from "./aliases.ts";
import { parseArguments } from "./flags.ts";
import { Forecast } from "./forecast.ts";
import { type Invocation, locate, parseInvocation } from "./invocation.ts";
import type { Call, Finding, Rule } from "./rule.ts";
import { checkout, checkoutIndex, restore, switchBranch } from "./rules/checkout.ts";
import { clean } from "./rules/clean.ts";
import { apply, mv, rm, worktree } from "./rules/removal.ts";
import { am, cherryPick, merge, readTree, rebase, reset, revert } from "./rules/reset.ts";
import { add, commit } from "./rules/staging.ts";
import { stash } from "./rules/stash.ts";
import { type GitOptions, GitReader } from "./run.ts";
import { byPath, type UncommittedFiles } from "./status.ts";

/** What one run of git would do to uncommitted files, whoever wrote them. */
export interface GitRisk {
  /** A `discard` destroys or hides them. A `sweep` stages or commits them without naming them. */
  type: "discard" | "sweep";
  /** Its short form, such as `git reset --hard`. */
  command: string;
  worktree: Worktree;
  /** Never empty. An ignored directory or a nested repository stands as one path. */
  files: UncommittedFiles;
  /**
   * A shell line that does the same, from any directory, to only those of `files` that are in `own`. If there are none,
   * the line has a placeholder. Undefined if the command has no such form.
   */
  narrower(own: string[]): string | undefined;
}

const RULES: Map<string, Rule> = new Map(Object.entries({
  add,
  am,
  apply,
  checkout,
  "checkout-index": checkoutIndex,
  "cherry-pick": cherryPick,
  clean,
  commit,
  merge,
  mv,
  "read-tree": readTree,
  rebase,
  reset,
  restore,
  revert,
  rm,
  stage: add,
  stash,
  switch: switchBranch,
  worktree,
}));

const MAKE_REVISIONS = ["branch", "commit", "fetch", "pull", "remote", "tag"];

/** The risks of one line's git steps, in order. A step that cannot be judged, for whatever reason, has none. */
export async function gitRisks(steps: GitStep[], options: GitOptions): Promise<GitRisk[]> {
  const forecasts = new Map<string, Forecast>();
  const forecastOf = (worktree: Worktree): Forecast => {
    if (!forecasts.has(worktree.root)) forecasts.set(worktree.root, new Forecast(new GitReader(worktree, options)));
    return forecasts.get(worktree.root)!;
  };
  const risks: GitRisk[] = [];
  for (const step of steps) {
    for (const run of await withoutAliases(parseInvocation(step), forecastOf).catch(() => [])) {
      const risk = await judge(run, forecastOf).catch(() => undefined);
      if (risk) risks.push(risk);
    }
  }
  return risks;
}

async function judge(run: Invocation, forecastOf: Call["forecastOf"]): Promise<GitRisk | undefined> {
  const place = locate(run.directory);
  if (!place || `${place.directory}/`.startsWith(`${place.worktree.gitDir}/`)) return undefined;
  const { directory } = place;
  const forecast = forecastOf(place.worktree);
  if (forecast.isUnknown) return undefined;
  const { name = "", args: words, settings, pathspecFlags } = run;
  // Later steps are then in a repository that does not exist yet.
  if (name === "init" && directory !== place.worktree.root) forecast.isUnknown = true;
  const rule = RULES.get(name);
  const args = rule && parseArguments(words, rule.syntax);
  const globals = ["-C", directory, ...pathspecFlags];
  const finding = args && await rule.judge({ args, directory, globals, settings, forecast, forecastOf });
  if (MAKE_REVISIONS.includes(name)) forecast.hasNewRevisions = true;
  if (!finding?.changes.length) return undefined;

  const { type, command, changes, worktree = place.worktree } = finding;
  const files = byPath(changes);
  if (type === "discard") {
    const undo = forecastOf(worktree).note((change) => files.has(change.path) ? undefined : change);
    if (name === "stash") forecast.stashes.push(undo);
  }
  const narrower = (own: string[]): string | undefined =>
    narrowerLine(finding, worktree, own.filter((path) => files.has(path)));
  return { type, command: `git ${command}`, worktree, files, narrower };
}

async function withoutAliases(run: Invocation, forecastOf: Call["forecastOf"]): Promise<Invocation[]> {
  const place = locate(run.directory);
  if (!place) return [];
  const forecast = forecastOf(place.worktree);
  const runs = await expandAliases(run, forecast.git);
  if (!runs) forecast.isUnknown = true;
  return runs ?? [];
}

function narrowerLine({ narrower, afterwards }: Finding, { root }: Worktree, paths: string[]): string | undefined {
  if (!narrower) return undefined;
  const git = (args: string[]): string => ["git", "-C", root, ...args].map(shellQuote).join(" ");
  const pathspecs = paths.map((path) => path.slice(root.length + 1))
    .map((name) => /^:|[*?[\\]/.test(name) ? `:(literal)${name}` : name);
  const line = git([...narrower, "--", ...pathspecs]) + (paths.length === 0 ? " PATH…" : "");
  return afterwards ? `${line} && ${git(afterwards)}` : line;
}
