import type { Caller } from "../platform/process/caller.ts";
import { type CollisionMode, problemCause, readSettings } from "../platform/settings.ts";
import { findWorktree } from "../platform/worktree.ts";
import { fail, type Finding, ok } from "./finding.ts";

const MEANINGS: Record<CollisionMode, string> = {
  deny: "a tool call that would destroy another agent's work is denied",
  warn: "a tool call that would destroy another agent's work runs, with a warning",
  off: "agents' reads and writes are not followed",
};

/** What is wrong in the settings files that apply where the caller is, and the mode in force there. */
export function checkSettingsFiles({ env, cwd }: Caller): Finding[] {
  const { collisions, problems } = readSettings(env, cwd === undefined ? undefined : findWorktree(cwd)?.root);
  return [
    ...problems.map((problem) => fail("settings", problemCause(problem), problem.hint)),
    ok("files", `collisions = "${collisions}": ${MEANINGS[collisions]}`),
  ];
}
