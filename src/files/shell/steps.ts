import type { Env } from "../../platform/env.ts";
import type { Step } from "../step.ts";
import { Budget } from "./budget.ts";
import { Disk } from "./disk.ts";
import { pathOf, type Run, type Shell } from "./shell.ts";
import { plain, toAgent } from "./streams.ts";
import { run } from "./walk.ts";

const INHERITED = ["HOME", "TMPDIR"];

/**
 * What a bash line would do to files, in order. It looks at the disk, runs nothing and never throws. A line that it
 * cannot understand, or that is too much work, is one `unknown` step.
 */
export function stepsOfLine(line: string, site: { cwd: string; env: Env }): Step[] {
  return follow(line, site);
}

/** The programs that a bash line may run, wrappers included. Of a line that cannot be followed, those found so far. */
export function runsOfLine(line: string, site: { cwd: string; env: Env }): Run[] {
  const runs: Run[] = [];
  follow(line, site, runs);
  return runs;
}

function follow(line: string, site: { cwd: string; env: Env }, runs?: Run[]): Step[] {
  const steps: Step[] = [];
  const budget = new Budget();
  const shell: Shell = {
    cwd: undefined,
    directories: [],
    // The agent's shell has variables that its hooks lack, and the reverse. Only these are taken to be the same.
    variables: new Map(INHERITED.map((name) => [name, [site.env[name]]])),
    exported: INHERITED,
    functions: new Map(),
    parameters: undefined,
    options: [],
    input: plain(),
    outputs: { 1: toAgent, 2: toAgent },
    disk: new Disk(budget),
  };
  try {
    if (["\0", "\x01", "\x02"].some((mark) => line.includes(mark))) throw new SyntaxError("the line is not text");
    shell.cwd = pathOf(shell, site.cwd);
    const listens = /xargs|\bread\b|\$\(|`/.test(line);
    const start = { background: false, tested: false, depth: 0, jumps: { exit: [] } };
    run(line, shell, { steps, runs, budget, captured: new Set(), listens, run, ...start });
    return steps;
  } catch {
    return [{ type: "unknown", mentions: [] }];
  }
}
