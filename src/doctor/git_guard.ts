import { hasCode } from "../platform/errors.ts";
import { findGuardSite, guardState } from "../setup/git_guard.ts";
import type { SetupCaller } from "../setup/locations.ts";
import { fail, type Finding, ok } from "./finding.ts";

const REMEDY = "run `muxbus setup --git` again; or have your hook manager run `muxbus guard --staged`, " +
  "and end this check with `muxbus setup --git --uninstall`";

/** Whether git still runs the commit guard, in a repository that has had one. */
export async function checkGitGuard(caller: SetupCaller): Promise<Finding[]> {
  const site = await findGuardSite(caller).catch((error: unknown) => {
    if (!hasCode(error, "no_repository", "tool_missing")) throw error;
  });
  const state = site && guardState(site);
  if (!site || state === "unwanted") return [];
  if (state === "wired") return [ok("git", `commits are guarded by ${site.script}`)];
  return [
    fail(
      "git",
      `the commit guard is gone: ${site.hook} does not run it, perhaps since a hook manager took over`,
      REMEDY,
    ),
  ];
}
