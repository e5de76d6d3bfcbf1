// Where the commit guard lives among the hook managers:
//
// | Manager    | What its install does to git's hook                  | The guard                              |
// |------------|------------------------------------------------------|----------------------------------------|
// | husky 9    | writes it anew in `_`, to run the script above that  | goes into that script, and lasts       |
// | pre-commit | renames it to `pre-commit.legacy`, and still runs it | moves with the file                    |
// | any other  | replaces it, or points git at another folder         | is lost, which `doctor` tells by a note |
import { basename, dirname, join, resolve } from "node:path";
import { BusError } from "../platform/errors.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";
import { gitFolders } from "../platform/git.ts";
import { hasGuard, isExecutable, planGitInstall, planGitUninstall, planScriptInstall, scriptAt } from "./git_hook.ts";
import type { SetupCaller } from "./locations.ts";
import type { Plan } from "./plan.ts";

/** The files of one repository that concern its guard. */
export interface GuardSite {
  /** The pre-commit hook that git runs. */
  hook: string;
  /** The script that the guard belongs in: the hook, or one that the hook runs. */
  script: string;
  /** Every script in which a guard may be, whether or not git still runs it. */
  places: string[];
  /** This file says that the guard is wanted, so that its loss can be noticed. */
  note: string;
}

/** Looks up the repository around the caller's directory. Throws `no_repository` outside one. */
export async function findGuardSite(caller: SetupCaller): Promise<GuardSite> {
  const { hooks, common } = await gitFolders(caller);
  const hook = resolve(hooks, "pre-commit");
  const script = scriptOf(hook);
  const places = [...new Set([script, hook, resolve(common, "hooks/pre-commit")])];
  return { hook, script, places, note: resolve(common, "muxbus-guard") };
}

/** Whether git runs the guard, or else whether it ever did. */
export function guardState({ hook, script, places, note }: GuardSite): "wired" | "lost" | "unwanted" {
  if (isExecutable(hook) && (hasGuard(hook) || hasGuard(script))) return "wired";
  return statIfPresent(note) || places.some(hasGuard) ? "lost" : "unwanted";
}

/** Plans the guard, and the note of it. */
export function planGuardInstall({ hook, script, note }: GuardSite): Plan {
  if (statIfPresent(dirname(hook))?.isDirectory === false) {
    throw new BusError("no_hooks", `git runs no hooks here, as ${dirname(hook)} is no folder`, {
      hint: "see core.hooksPath",
    });
  }
  const plan = script === hook ? planGitInstall(hook) : planScriptInstall(script);
  const isManagerAbsent = script !== hook && !isExecutable(hook);
  return {
    ...plan,
    steps: [...plan.steps, ...isManagerAbsent ? [`install the project's hooks, since git finds no ${hook}`] : []],
    apply(): void {
      plan.apply();
      Deno.writeTextFileSync(note, "`muxbus setup --git` was run here, so `muxbus doctor` checks the commit guard.\n");
    },
  };
}

/** Plans to take the guard out wherever it is. */
export function planGuardUninstall({ places, note }: GuardSite): Plan {
  const plans = places.map(planGitUninstall);
  return {
    edits: plans.flatMap(({ edits }) => edits),
    steps: [],
    apply(): void {
      for (const plan of plans) plan.apply();
      removeIfPresent(note);
    },
  };
}

function scriptOf(hook: string): string {
  const folder = dirname(hook);
  // In a new worktree, husky has not made its own folder yet.
  const isHusky = folder.endsWith("/.husky/_") || basename(folder) === "_" && statIfPresent(join(folder, "h"));
  if (isHusky) return join(folder, "../pre-commit");
  const legacy = `${hook}.legacy`;
  return scriptAt(hook)?.includes("pre-commit.com") && isExecutable(legacy) && hasGuard(legacy) ? legacy : hook;
}
