import type { Harness } from "../../harnesses/harness.ts";
import { findHarness, HARNESSES } from "../../harnesses/harnesses.ts";
import { planGitInstall, planGitUninstall, preCommitPath } from "../../harnesses/setup/git_hook.ts";
import { findProgram, isInstalled } from "../../harnesses/setup/places.ts";
import { type Plan, planInstall, planUninstall } from "../../harnesses/setup/plan.ts";
import { BusError, describeError } from "../../platform/errors.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag } from "../flags.ts";
import { type Outcome, outcomeLines } from "./outcome.ts";

const KINDS = HARNESSES.map((harness) => harness.kind);

export default defineCommand({
  brief: "Wire your coding agents to muxbus: hooks, an allow-list and a skill",
  details: "It keeps the rest of each settings file as it is, and makes a backup. Running it again is safe.",
  examples: ["muxbus setup", "muxbus setup claude codex --dry-run", "muxbus setup --git", "muxbus setup --uninstall"],
  words: { name: "AGENT", brief: `Any of ${KINDS.join(", ")} (else those installed)`, min: 0, complete: KINDS },
  flags: {
    "dry-run": switchFlag("Show what would change, and change nothing"),
    uninstall: switchFlag("Take out what setup put in"),
    "allow-tmux": switchFlag("Also let agents run tmux unasked, and through it any command"),
    git: switchFlag("Wire this repository instead: refuse to commit files that another agent holds"),
    json: JSON_FLAG,
  },
  async run(cli, flags, words): Promise<number> {
    const { env } = cli;
    const { uninstall, "dry-run": dryRun } = flags;
    const named = [...new Set(words.flatMap((word) => word.split(",")).filter(Boolean).map(harnessNamed))];
    const chosen = named.length > 0 || flags.git ? named : HARNESSES.filter((each) => isInstalled(each, env));
    const hook = flags.git ? await preCommitPath(env) : undefined;
    if (chosen.length === 0 && !hook && !uninstall) {
      throw new BusError("no_agents", `found none of ${KINDS.join(", ")}`, {
        hint: "install one, or name it, as in `muxbus setup claude`",
      });
    }

    const carryOut = (name: string, makePlan: () => Plan): Outcome => {
      try {
        const { edits, steps, apply } = makePlan();
        if (!dryRun) apply();
        return { name, edits, steps };
      } catch (error) {
        const code = error instanceof BusError ? error.code : "cannot_write";
        return { name, edits: [], steps: [], error: { code, message: describeError(error) } };
      }
    };
    // Backwards, so that a folder which two agents share is empty when its maker's turn comes.
    const outcomes = uninstall
      ? chosen.toReversed().map((each) => carryOut(each.kind, () => planUninstall(each, env))).toReversed()
      : chosen.map((each) => carryOut(each.kind, () => planInstall(each, env, flags["allow-tmux"])));
    if (hook) outcomes.push(carryOut("git", () => uninstall ? planGitUninstall(hook) : planGitInstall(hook)));

    if (flags.json) cli.json({ dry_run: dryRun, uninstall, results: outcomes });
    else if (outcomes.length === 0) cli.print("nothing to remove");
    for (const outcome of outcomes) {
      if (outcome.error) cli.notice(`${outcome.name}: ${outcome.error.message}`);
      else if (!flags.json) cli.print(outcomeLines(outcome, { uninstall, dryRun, home: env.HOME }).join("\n"));
    }
    if (!uninstall && !findProgram("muxbus", env)) cli.notice("the hooks do nothing until muxbus is on your PATH");
    return outcomes.some(({ error }) => error) ? 1 : 0;
  },
});

function harnessNamed(name: string): Harness {
  const harness = findHarness(name.trim());
  if (harness) return harness;
  throw new BusError("usage", `unknown agent ${name}`, { hint: `setup knows ${KINDS.join(", ")}` });
}
