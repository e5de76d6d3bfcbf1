import type { Env } from "../platform/env.ts";
import { BusError, describeError } from "../platform/errors.ts";
import type { Harness } from "../harnesses/harness.ts";
import { HARNESS_KINDS, HARNESSES } from "../harnesses/harnesses.ts";
import { planGitInstall, planGitUninstall, preCommitPath } from "./git_hook.ts";
import { isInstalled } from "./places.ts";
import { type Edit, type Plan, planInstall, planUninstall } from "./plan.ts";

/** What to wire or unwire. */
export interface SetupRequest {
  /** With none, and no `git`, every agent that is installed. */
  named: Harness[];
  /** The repository around the working directory. */
  git: boolean;
  uninstall: boolean;
  dryRun: boolean;
  allowTmux: boolean;
}

/** What setup did for one agent, or for git. */
export interface Outcome {
  name: string;
  edits: Edit[];
  steps: string[];
  error?: { code: string; message: string };
}

/** Wires or unwires each agent, then git. One that fails does not hold up the others. */
export async function setUp({ named, git, uninstall, dryRun, allowTmux }: SetupRequest, env: Env): Promise<Outcome[]> {
  const chosen = named.length > 0 || git ? named : HARNESSES.filter((each) => isInstalled(each, env));
  const hook = git ? await preCommitPath(env) : undefined;
  if (chosen.length === 0 && !hook && !uninstall) {
    throw new BusError("no_agents", `found none of ${HARNESS_KINDS.join(", ")}`, {
      hint: "install one, or name it, as in `muxbus setup claude`",
    });
  }
  // Backwards, so that a folder which two agents share is empty when its maker's turn comes.
  const outcomes = uninstall
    ? chosen.toReversed().map((each) => carryOut(each.kind, () => planUninstall(each, env), dryRun)).toReversed()
    : chosen.map((each) => carryOut(each.kind, () => planInstall(each, env, allowTmux), dryRun));
  if (hook) outcomes.push(carryOut("git", () => uninstall ? planGitUninstall(hook) : planGitInstall(hook), dryRun));
  return outcomes;
}

function carryOut(name: string, makePlan: () => Plan, dryRun: boolean): Outcome {
  try {
    const { edits, steps, apply } = makePlan();
    if (!dryRun) apply();
    return { name, edits, steps };
  } catch (error) {
    const code = error instanceof BusError ? error.code : "cannot_write";
    return { name, edits: [], steps: [], error: { code, message: describeError(error) } };
  }
}
