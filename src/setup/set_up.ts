import { BusError, causeOf, describeError } from "../platform/errors.ts";
import type { Harness } from "../harnesses/harness.ts";
import { DEFAULT_HARNESS, HARNESS_KINDS, HARNESSES } from "../harnesses/harnesses.ts";
import type { HandEdits } from "./by_hand.ts";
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

/** What setup did for one agent, or for git. If files are read-only, it has the edits to make in them. */
export interface SetupOutcome extends Partial<HandEdits> {
  name: string;
  edits: ChangedFile[];
  steps: string[];
  error?: { code: string; message: string };
}

/** Wires or unwires each agent, then git. One that fails does not hold up the others. */
export async function setUp(
  request: SetupRequest,
  caller: SetupCaller,
): Promise<SetupOutcome[]> {
  const { named, git, uninstall, allowTmux, mcp } = request;
  const chosen = named.length > 0 || git ? named : HARNESSES.filter((each) => isInstalled(each, caller));
  const site = git ? await findGuardSite(caller) : undefined;
  if (chosen.length === 0 && !site && !uninstall) {
    throw new BusError("no_agents", `found none of ${HARNESS_KINDS.join(", ")}`, {
      hint: `install one, or name it, as in \`muxbus setup ${DEFAULT_HARNESS.kind}\``,
    });
  }
  // Backwards, so that a folder which two agents share is empty by the turn of the agent that made it.
  const outcomes = uninstall
    ? chosen.toReversed().map((each) => carryOut(each.kind, () => planUninstall(each, caller), request)).toReversed()
    : chosen.map((each) => carryOut(each.kind, () => planInstall(each, caller, { tmux: allowTmux, mcp }), request));
  if (site) outcomes.push(carryOut("git", () => (uninstall ? planGuardUninstall : planGuardInstall)(site), request));
  return outcomes;
}

function carryOut(name: string, makePlan: () => Plan, { uninstall, dryRun }: SetupRequest): SetupOutcome {
  let plan: Plan | undefined;
  try {
    plan = makePlan();
    if (!dryRun) plan.apply();
    return { name, edits: plan.edits, steps: plan.steps };
  } catch (error) {
    const code = error instanceof BusError ? error.code : "cannot_write";
    const { removals = [], additions = [] } = plan?.byHand?.() ?? {};
    if (removals.length + additions.length === 0) {
      return { name, edits: [], steps: [], error: { code, message: describeError(error) } };
    }
    const [verb, command] = uninstall ? ["remove", "setup --uninstall"] : ["add", "setup"];
    const message = `${causeOf(error)}; ${verb} the entries where you manage these files, then run ${command} again`;
    return { name, edits: [], steps: plan?.steps ?? [], error: { code, message }, removals, additions };
  }
}
