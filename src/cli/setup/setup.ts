import type { Harness } from "../../harnesses/harness.ts";
import { findHarness, HARNESS_KINDS } from "../../harnesses/harnesses.ts";
import { setUp, type SetupOutcome } from "../../setup/set_up.ts";
import { BusError } from "../../platform/errors.ts";
import { thisProcess } from "../../platform/process/caller.ts";
import { findProgram } from "../../platform/process/programs.ts";
import { printable } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag } from "../flags.ts";

const KNOWN = HARNESS_KINDS.join(", ");

export default defineCommand({
  brief: "Wire your coding agents to muxbus: hooks, an allow-list and a skill",
  details: "It keeps the rest of each settings file as it is, and makes a backup. Running it again is safe.",
  examples: ["muxbus setup", "muxbus setup claude codex --dry-run", "muxbus setup --git", "muxbus setup --uninstall"],
  words: { name: "AGENT", brief: `Any of ${KNOWN} (else those installed)`, min: 0, complete: HARNESS_KINDS },
  flags: {
    "dry-run": switchFlag("Show what would change, and change nothing"),
    uninstall: switchFlag("Take out what setup put in"),
    "allow-tmux": switchFlag("Also let agents run tmux unasked, and through it any command"),
    mcp: switchFlag("Also register `muxbus mcp`, which costs each agent memory and tokens"),
    git: switchFlag("Wire this repository instead: refuse to commit files that another agent holds"),
    json: JSON_FLAG,
  },
  async run(cli, flags, words): Promise<number> {
    const { env } = cli;
    const { uninstall, "dry-run": dryRun } = flags;
    const named = [...new Set(words.flatMap((word) => word.split(",")).filter(Boolean).map(harnessNamed))];
    const request = { named, git: flags.git, uninstall, dryRun, allowTmux: flags["allow-tmux"], mcp: flags.mcp };
    const outcomes = await setUp(request, thisProcess(env));
    if (flags.json) cli.json({ dry_run: dryRun, uninstall, results: outcomes });
    else if (outcomes.length === 0) cli.print("nothing to remove");
    for (const outcome of outcomes) {
      if (outcome.error) cli.notice(`${outcome.name}: ${outcome.error.message}`);
      if (flags.json) continue;
      const lines = outcome.error
        ? handEditLines(outcome)
        : outcomeLines(outcome, { uninstall, dryRun, home: env.HOME });
      if (lines.length > 0) cli.print(lines.join("\n"));
    }
    if (!uninstall && !findProgram("muxbus", env)) cli.notice("the hooks do nothing until muxbus is on your PATH");
    return outcomes.some(({ error }) => error) ? 1 : 0;
  },
});

function harnessNamed(name: string): Harness {
  const harness = findHarness(name.trim());
  if (harness) return harness;
  throw new BusError("usage", `unknown agent ${name}`, { hint: `setup knows ${KNOWN}` });
}

/** What the wording of an outcome depends on. */
interface OutcomeOptions {
  uninstall: boolean;
  dryRun: boolean;
  home: string | undefined;
}

/** An outcome for people: a heading, a line for each file, and the steps that are left. */
function outcomeLines({ name, edits, steps }: SetupOutcome, { uninstall, dryRun, home }: OutcomeOptions): string[] {
  const short = (path: string): string => home && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  const done = `${dryRun ? "would be " : ""}${uninstall ? "unwired" : "wired"}`;
  return [
    `${name}: ${edits.length > 0 ? done : uninstall ? "nothing to remove" : "already wired"}`,
    ...edits.map(({ action, path, parts, backup }) =>
      `  ${action}${dryRun ? "" : "d"} ${short(path)} (${parts.join(", ")})` +
      (backup ? `; backup: ${short(backup)}` : "")
    ),
    ...steps.map((step) => `  next: ${step}`),
  ].map(printable);
}

/** What the user must change in read-only files, and the steps that follow. The skill's pages are too long to show. */
function handEditLines({ name, removals = [], additions = [], steps }: SetupOutcome): string[] {
  return [
    ...removals.flatMap(({ path, whole, text }) =>
      whole
        ? [`${name}: delete ${path}`]
        : [`${name}: remove these entries from ${path}`, ...text.trimEnd().split("\n")]
    ),
    ...additions.flatMap(({ path, whole, text }) =>
      path.endsWith(".md") ? [`${name}: \`muxbus setup ${name} --json\` gives the text for ${path}`] : [
        `${name}: ${whole ? "make this the text of" : "add these entries to"} ${path}`,
        ...text.trimEnd().split(/\r?\n/),
      ]
    ),
    ...steps.map((step) => `  next: ${step}`),
  ].map(printable);
}
