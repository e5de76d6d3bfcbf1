import { formatDuration } from "../platform/duration.ts";
import type { Caller } from "../platform/process/caller.ts";
import { quotedName } from "../platform/quoting.ts";
import { type CollisionMode, problemCause, readSettings } from "../platform/settings.ts";
import type { LeaseRule } from "../platform/settings/lease_rules.ts";
import { findWorktree } from "../platform/worktree.ts";
import { fail, type Finding, ok } from "./finding.ts";

const MEANINGS: Record<CollisionMode, string> = {
  deny: "a tool call that would destroy another agent's work is denied",
  warn: "a tool call that would destroy another agent's work runs, with a warning",
  off: "agents' reads and writes are not followed",
};

/** What is wrong in the settings files that apply where the caller is, and the mode and the rules in force there. */
export function checkSettingsFiles({ env, cwd }: Caller): Finding[] {
  const { collisions, rules, problems } = readSettings(env, cwd === undefined ? undefined : findWorktree(cwd)?.root);
  return [
    ...problems.map((problem) => fail("settings", problemCause(problem), problem.hint)),
    ok("files", `collisions = "${collisions}": ${MEANINGS[collisions]}`),
    ...rules.map((rule) => ok("rule", describeRule(rule))),
  ];
}

function describeRule({ resource, tools, commands, ttl, slots }: LeaseRule): string {
  const calls = [...tools, ...commands.map((words) => words.join(" "))].map(quotedName).join(", ");
  const after = tools.length > 0 ? `, until ${formatDuration(ttl)} after a tool's last use` : "";
  return `${quotedName(resource)}${slots > 1 ? ` (${slots} slots)` : ""} is taken for ${calls}${after}`;
}
