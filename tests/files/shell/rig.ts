import assert from "node:assert/strict";
import { stepsOfLine } from "../../../src/files/shell/steps.ts";
import type { Step } from "../../../src/files/step.ts";
import { withFiles } from "../../support/files.ts";

/** The directory in which each line starts. Each file's text is its own. */
export const TREE: Record<string, string> = Object.fromEntries(
  [
    "a",
    "b",
    "x.ts",
    "y.ts",
    "two words",
    ".hidden",
    "src/a",
    "src/m.ts",
    "src/deep/n.ts",
    "lib/a",
    "home/h",
    ".git/HEAD",
  ]
    .map((name) => [name, `text of <${name}>\n`]),
);

/** Runs `body` in a fresh `TREE`, with `link` pointing at `src/deep`. */
export function inTree<T>(body: (dir: string) => T | Promise<T>): Promise<T> {
  return withFiles(TREE, (dir) => {
    Deno.symlinkSync("src/deep", `${dir}/link`);
    return body(Deno.realPathSync(dir));
  });
}

export function stepsIn(dir: string, line: string): Step[] {
  return stepsOfLine(line, { cwd: dir, env: { HOME: `${dir}/home` } });
}

/** Steps in short, with paths from `dir`. */
export function told(steps: Step[], dir: string): string {
  return steps.map((step) => {
    if (step.type === "unknown") return ["unknown", ...step.mentions].join(" ");
    if (step.type === "git") return `git ${step.args.map((arg) => arg ?? "?").join(" ")} in ${step.cwd}`;
    return `${step.type} ${step.path}${step.type === "move" ? ` ${step.to}` : ""}${step.background ? " &" : ""}`;
  }).join(", ").replaceAll(`${dir}/`, "").replaceAll(dir, ".");
}

/** A test that each line gives its steps. */
export function table(name: string, rows: [line: string, steps: string][]): void {
  Deno.test(name, () =>
    inTree((dir) => {
      const wrong = rows.map(([line, expected]) => ({ line, expected, got: told(stepsIn(dir, line), dir) }))
        .filter(({ expected, got }) => got !== expected);
      assert.deepEqual(wrong, []);
    }));
}
