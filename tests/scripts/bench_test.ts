import assert from "node:assert/strict";
import { commandsFor } from "../../scripts/bench/installed_hooks.ts";
import { parseOptions } from "../../scripts/bench/options.ts";
import { cpuInStat } from "../../scripts/bench/processes.ts";
import { formatRows, type Target } from "../../scripts/bench/report.ts";
import { growth, median } from "../../scripts/bench/stats.ts";

function outcome(target: Target) {
  const table = formatRows([{ work: "work", result: "1 ms", beside: [], targets: [target] }]);
  return table.split("\n")[2]!.split("|").slice(4, 6).map((cell) => cell.trim());
}

Deno.test("a target is met at its bound, missed past it, and neither with a peer absent", () => {
  assert.deepEqual(outcome({ value: 1.5, atMost: 1.5, unit: "× hcom" }), ["≤ 1.5 × hcom", "met (1.5 ×)"]);
  assert.deepEqual(outcome({ value: 3.01, atMost: 3, unit: "%" }), ["≤ 3%", "**missed**"]);
  assert.deepEqual(outcome({ value: 1, atMost: 0, unit: "lost" }), ["≤ 0 lost", "**missed**"]);
  assert.deepEqual(outcome({ value: 0.9, atLeast: 1, unit: "×" }), ["≥ 1 ×", "**missed** (0.9 ×)"]);
  assert.deepEqual(outcome({ value: 5 / median(undefined), atMost: 1, unit: "×" }), ["≤ 1 ×", "not run"]);
});

Deno.test("the hooks that run are those whose matcher fits the tool's whole name", () => {
  const group = (command: string, matcher?: string) => ({ matcher, hooks: [{ command }] });
  const settings = { hooks: { PreToolUse: [group("some", "Bash|Edit"), group("all"), group("star", "*")] } };
  const lines = (tool: string) => commandsFor(settings, "PreToolUse", tool).map((argv) => argv.at(-1));
  assert.deepEqual(lines("Edit"), ["some", "all", "star"]);
  assert.deepEqual(lines("NotebookEdit"), ["all", "star"]);
  assert.deepEqual(commandsFor(settings, "Stop"), []);
});

Deno.test("a hook goes through the shell unless it lists its arguments", () => {
  const hooks = [{ command: "a hook" }, { command: "b", args: ["hook"] }];
  assert.deepEqual(commandsFor({ hooks: { Stop: [{ hooks }] } }, "Stop"), [["/bin/sh", "-c", "a hook"], ["b", "hook"]]);
});

Deno.test("a process's CPU time includes its children's, and an agent's is only its children's", () => {
  const stat = (name: string) => `7 (${name}) S 1 7 7 0 -1 4194304 90 80 0 0 1 2 30 40 20 0 1 0 555\n`;
  assert.equal(cpuInStat(stat("tmux: server (1) x")), 730);
  assert.equal(cpuInStat(stat("claude")), 700);
  assert.equal(cpuInStat(undefined), 0);
});

Deno.test("memory that rises only while warming up is flat, and a steady leak is not", () => {
  assert.equal(growth([50, 90, 100, 80, 100, 80]), 1);
  assert.equal(growth([50, 60, 70, 80, 90, 100]), 1.25);
});

Deno.test("an argument that cannot be used is named before anything runs", () => {
  const parts = ["hooks", "memory"];
  assert.deepEqual(parseOptions([], parts).parts, parts);
  assert.deepEqual(parseOptions(["memory", "--minutes=30", "--rounds=5", "--bundle"], parts), {
    parts: ["memory"],
    minutes: 30,
    rounds: 5,
    bundle: true,
  });
  for (const arg of ["--rounds=0", "--rounds=1.5", "--minutes=", "--minutes=soon", "hook"]) {
    assert.throws(() => parseOptions([arg], parts), { message: new RegExp(`cannot use "${arg}"`) });
  }
});
