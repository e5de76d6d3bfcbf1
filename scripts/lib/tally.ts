/** How many tests ended each way. */
export interface Tally {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

/** Counts one `deno test` run from its JUnit report and whether it exited 0. */
export function tally(report: string, success: boolean): Tally {
  const cases = report.split(/<testcase\b/).slice(1);
  const failed = cases.filter((text) => /<(failure|error)\b/.test(text)).length;
  const skipped = cases.filter((text) => /<skipped\b/.test(text)).length;
  // A file that does not load, or a crash, fails the run without failing any test.
  return { passed: cases.length - failed - skipped, failed: success ? failed : Math.max(failed, 1), skipped };
}

/** The closing line for all runs, and whether they count as a success: something passed and nothing failed. */
export function verdict(runs: readonly Tally[]): { line: string; success: boolean } {
  const total = (key: keyof Tally): number => runs.reduce((sum, run) => sum + run[key], 0);
  const skipped = total("skipped") > 0 ? `, ${total("skipped")} skipped` : "";
  return {
    line: `${total("passed")} passed, ${total("failed")} failed${skipped}`,
    success: total("passed") > 0 && total("failed") === 0,
  };
}
