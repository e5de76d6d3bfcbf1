import { describeProblem, readSettings, type Settings } from "../../platform/settings.ts";
import { findWorktree } from "../../platform/worktree.ts";
import type { Context } from "../context.ts";

/** Warns, once each, of the problems in the settings files that apply at the real `paths`. Returns the settings. */
export function warnOfSettings({ env, warn }: Context, paths: (string | undefined)[]): Settings[] {
  const roots = new Set(paths.map((path) => path === undefined ? undefined : findWorktree(path)?.root));
  const settings = [...roots].map((root) => readSettings(env, root));
  for (const text of new Set(settings.flatMap(({ problems }) => problems.map(describeProblem)))) warn(text);
  return settings;
}
