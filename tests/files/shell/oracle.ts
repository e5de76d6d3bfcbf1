import assert from "node:assert/strict";
import type { Step } from "../../../src/files/step.ts";
import { inTree, stepsIn, told, TREE } from "./rig.ts";

/** A line, its steps, and why bash cannot confirm them, if it cannot. */
export type Row = [line: string, steps: string, unconfirmed?: string];

/**
 * A test that each line gives its steps, and that real bash agrees with them on every file of the tree:
 *
 * | In bash, the file's text…        | The steps must…                                   |
 * | -------------------------------- | ------------------------------------------------- |
 * | is gone from its path            | replace, remove or move it, or else be `unknown`  |
 * | is changed, but still there      | edit it, or else be `unknown`                     |
 * | is still there                   | not replace, remove or move it                    |
 * | is printed                       | read it                                           |
 * | is not printed                   | not read it                                       |
 *
 * The lines use GNU's options, so elsewhere only the steps are checked.
 */
export function checked(name: string, rows: Row[]): void {
  Deno.test(name, async () => {
    const wrong: string[] = [];
    for (const [line, expected, unconfirmed] of rows) {
      await inTree((dir) => {
        const steps = stepsIn(dir, line);
        if (told(steps, dir) !== expected) wrong.push(`${line}  gives  ${told(steps, dir)}`);
        if (unconfirmed || Deno.build.os !== "linux") return;
        wrong.push(...disagreements(steps, dir, runInBash(line, dir)).map((what) => `${line}  in bash  ${what}`));
      });
    }
    assert.deepEqual(wrong, []);
  });
}

/** Runs `line` in `dir`, and gives what it printed. */
export function runInBash(line: string, dir: string): string {
  const { stdout, stderr } = new Deno.Command("bash", {
    args: ["-c", line],
    cwd: dir,
    clearEnv: true,
    env: { PATH: "/usr/bin:/bin", HOME: `${dir}/home`, TMPDIR: dir, LC_ALL: "C" },
    stdin: "null",
  }).outputSync();
  return new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
}

/** Where `steps` differ from what has happened in `dir`. */
export function disagreements(steps: Step[], dir: string, printed: string): string[] {
  const unknown = steps.some(({ type }) => type === "unknown");
  return Object.entries(TREE).flatMap(([name, before]) => {
    const path = `${dir}/${name}`;
    const types = steps.filter((step) =>
      "path" in step && [step.path, ..."to" in step ? [step.to] : []].some((at) => `${path}/`.startsWith(`${at}/`))
    ).map(({ type }) => type);
    const destroys = types.some((type) => type !== "read" && type !== "edit");
    const now = textAt(path);
    const kept = now.includes(`<${name}>`);
    return [
      !kept && !destroys && !unknown && `destroys ${name}`,
      kept && destroys && `keeps ${name}`,
      kept && now !== before && !types.includes("edit") && !unknown && `edits ${name}`,
      printed.includes(`<${name}>`) && !steps.some(({ type }) => type === "read") && `shows ${name}`,
      !printed.includes("<") && types.includes("read") && `does not show ${name}`,
    ].filter((what) => what !== false);
  });
}

function textAt(path: string): string {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return "";
  }
}
