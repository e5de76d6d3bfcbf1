import { BusError, causeOf, describeError } from "../platform/errors.ts";
import type { Harness } from "../harnesses/harness.ts";
import { DEFAULT_HARNESS, HARNESS_KINDS, HARNESSES } from "../harnesses/harnesses.ts";
import type { Addition } from "./by_hand.ts";
import { findGuardSite, planGuardInstall, planGuardUninstall } from "./git_guard.ts";
import { isInstalled, type SetupCaller } from "./locations.ts";
import { type ChangedFile, type Plan, planInstall, planUninstall } from "./plan.ts";

/** What to wire or unwire. */
export interface SetupRequest {
  /** With none, and no `git`, every agent that is installed. */
  named: Harness[];
  /** The repository around the caller's directory. */
  git: boolean;
  uninstall: boolean;
  dryRun: boolean;
  allowTmux: boolean;
  /** Also register `muxbus mcp`. */
  mcp: boolean;
}

/** What setup did for one agent, or for git. */
export interface SetupOutcome {
  name: string;
  edits: ChangedFile[];
  steps: string[];
  error?: { code: string; message: string };
  /** What to put into the files that are read-only. */
  additions?: Addition[];
}

/** Wires or unwires each agent, then git. One that fails does not hold up the others. */
export async function setUp(
  { named, git, uninstall, dryRun, allowTmux, mcp }: SetupRequest,
  caller: SetupCaller,
): Promise<SetupOutcome[]> {
  const chosen = named.length > 0 || git ? named : HARNESSES.filter((each) => isInstalled(each, caller));
  const site = git ? await findGuardSite(caller) : undefined;
  if (chosen.length === 0 && !site && !uninstall) {
    throw new BusError("no_agents", `found none of ${HARNESS_KINDS.join(", ")}`, {
      hint: `install one, or name it, as in \`muxbus setup ${DEFAULT_HARNESS.kind}\``,
    });
  }
  // Backwards, so that a folder which two agents share is empty by the turn of the agent that made it.
  const outcomes = uninstall
    ? chosen.toReversed().map((each) => carryOut(each.kind, () => planUninstall(each, caller), dryRun)).toReversed()
    : chosen.map((each) => carryOut(each.kind, () => planInstall(each, caller, { tmux: allowTmux, mcp }), dryRun));
  if (site) outcomes.push(carryOut("git", () => uninstall ? planGuardUninstall(site) : planGuardInstall(site), dryRun));
  return outcomes;
}

function carryOut(name: string, makePlan: () => Plan, dryRun: boolean): SetupOutcome {
  let plan: Plan | undefined;
  try {
    plan = makePlan();
    if (!dryRun) plan.apply();
    return { name, edits: plan.edits, steps: plan.steps };
  } catch (error) {
    const code = error instanceof BusError ? error.code : "cannot_write";
    const additions = plan?.byHand?.() ?? [];
    if (additions.length === 0) return { name, edits: [], steps: [], error: { code, message: describeError(error) } };
    const message = `${causeOf(error)}; add the entries where you manage these files, then run setup again`;
    return { name, edits: [], steps: plan?.steps ?? [], error: { code, message }, additions };
  }
}
