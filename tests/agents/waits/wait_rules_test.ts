import assert from "node:assert/strict";
import { type Agent, mergeReport, type Report } from "../../../src/agents/registry/agent.ts";
import { Tally } from "../../../src/agents/waits/wait_rules.ts";

/** The records of one agent after each report, at journal positions 1, 2 and so on. */
function history(id: string, ...reports: Omit<Report, "id">[]): Agent[] {
  const records: Agent[] = [];
  for (const report of reports) records.push(mergeReport(records.at(-1), { id, ...report }, records.length + 1, 0));
  return records;
}

Deno.test("a wait for a prompt's turn passes over the running turn and other prompts' turns", () => {
  const turns = ["ours", "theirs", "ours"].flatMap((prompt) => [{ state: "working", prompt }, { state: "done" }]);
  const [first, ...later] = history("a", ...turns);
  const request = { ids: ["a"], states: ["done"], edge: true, since: 1, prompt: "ours" };
  const tally = new Tally(request);
  assert.equal(tally.start([first]), undefined);
  assert.deepEqual(later.map((agent) => Boolean(tally.report(agent))), [false, false, false, false, true]);
  const lateStarts = later.map((agent) => Boolean(new Tally(request).start([agent])));
  assert.deepEqual(lateStarts, [false, false, false, false, true]);
});

Deno.test("a wait for all remembers an agent that got there and moved on", () => {
  const [[aDone, aWorking], [bDone]] = ["a", "b"].map((id) => history(id, { state: "done" }, { state: "working" }));
  const tally = new Tally({ ids: ["a", "b"], states: ["done"], all: true });
  assert.equal(tally.start([aDone]) ?? tally.report(aWorking), undefined);
  assert.deepEqual(tally.report(bDone)?.matched, [aDone, bDone]);
});

Deno.test("a death satisfies a wait for an end, but an end that was on record is no edge", () => {
  const [working, ended] = history("a", { state: "working" }, { state: "ended" });
  const outcome = (agent: Agent, state: string) => {
    const tally = new Tally({ ids: ["a"], states: [state], edge: true });
    return (tally.start([agent]) ?? tally.died([agent]))?.agent.state;
  };
  const states = ["ended", "gone", "done"];
  assert.deepEqual(states.map((state) => outcome(working, state)), ["ended", "gone", undefined]);
  assert.deepEqual(states.map((state) => outcome(ended, state)), [undefined, "gone", undefined]);
});

Deno.test("a wait for a prompt takes a turn that joins it to others, and none that only begins like it", () => {
  const ends = (prompt: string) =>
    new Tally({ ids: ["a"], states: ["done"], edge: true, since: 0, prompt: "task 1" })
      .start(history("a", { state: "working", prompt }, { state: "done" }).slice(1)) !== undefined;
  assert.deepEqual(["task 1", "task 1\n\ntask 2", "task 10"].map(ends), [true, true, false]);
});

Deno.test("a waiter that has fallen behind sees the failure that came with a state, and no earlier one", () => {
  const failed = { state: "done", failure: { kind: "error" as const } };
  const records = history("a", failed, { state: "working" }, { state: "done" }, { state: "working" });
  const seen = records.map((agent) => new Tally({ ids: ["a"], states: ["done"] }).catchUp([agent], 0)!.agent);
  assert.deepEqual(seen.map(({ failure }) => failure?.kind), ["error", "error", undefined, undefined]);
});
