import { shellQuote } from "../../platform/text.ts";
import type { Worktree } from "../../platform/worktree.ts";
import type { GitStep } from "../step.ts";
import { isBuiltIn } from "./commands.ts";
import { parseArguments } from "./flags.ts";
import { Forecast } from "./forecast.ts";
import { type Invocation, locate, parseInvocation } from "./invocation.ts";
import type { Finding, Rule } from "./rule.ts";
import { checkout, checkoutIndex, restore, switchBranch } from "./rules/checkout.ts";
import { clean } from "./rules/clean.ts";
import { apply, mv, rm, worktree } from "./rules/removal.ts";
import { cherryPick, merge, readTree, rebase, reset, revert } from "./rules/reset.ts";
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
const ALIAS_DEPTH = 5;

/** The risks of one line's git steps, in order. A step that cannot be judged, for whatever reason, has none. */
export async function gitRisks(steps: GitStep[], options: GitOptions): Promise<GitRisk[]> {
  const forecasts = new Map<string, Forecast>();
  const forecastOf = (worktree: Worktree): Forecast => {
    if (!forecasts.has(worktree.root)) forecasts.set(worktree.root, new Forecast(new GitReader(worktree, options)));
    return forecasts.get(worktree.root)!;
  };
  const risks: GitRisk[] = [];
  for (const step of steps) {
    const risk = await judge(parseInvocation(step), forecastOf).catch(() => undefined);
    if (risk) risks.push(risk);
  }
  return risks;
}

async function judge(run: Invocation, forecastOf: (worktree: Worktree) => Forecast): Promise<GitRisk | undefined> {
  const place = locate(run.directory);
  if (!place || `${place.directory}/`.startsWith(`${place.worktree.gitDir}/`)) return undefined;
  const { directory } = place;
  const forecast = forecastOf(place.worktree);
  if (forecast.isUnknown) return undefined;
  const { name = "", args: words, settings, pathspecFlags } = await expandAliases(run, forecast.git);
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

/** `run` with the command that its alias stands for. An alias that runs a shell or has quotes stays as it is. */
async function expandAliases(run: Invocation, git: GitReader): Promise<Invocation> {
  for (let depth = 0; depth < ALIAS_DEPTH && run.name !== undefined && !isBuiltIn(run.name); depth++) {
    const key = `alias.${run.name.toLowerCase()}`;
    const text = run.settings.get(key) ?? (await git.settings()).get(key);
    if (text === undefined || /^\s*[!-]|["'\\]/.test(text)) break;
    const [name, ...args] = text.trim().split(/\s+/);
    run = { ...run, name, args: [...args, ...run.args] };
  }
  return run;
}

function narrowerLine({ narrower, afterwards }: Finding, { root }: Worktree, paths: string[]): string | undefined {
  if (!narrower) return undefined;
  const git = (args: string[]): string => ["git", "-C", root, ...args].map(shellQuote).join(" ");
  const pathspecs = paths.map((path) => path.slice(root.length + 1))
    .map((name) => /^:|[*?[\\]/.test(name) ? `:(literal)${name}` : name);
  const line = git([...narrower, "--", ...pathspecs]) + (paths.length === 0 ? " PATH…" : "");
  return afterwards ? `${line} && ${git(afterwards)}` : line;
}
