import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type Agent, mergeReport, type Report } from "../../../src/agents/registry/agent.ts";
import { reachedSince } from "../../../src/agents/waits/wait_rules.ts";

const FIELDS = ["message", "agent", "pane", "cwd", "session"] as const;
const STATES = ["idle", "working", "done", "my own"];
const text = fc.oneof(fc.constantFrom(undefined, null, ""), fc.string({ unit: "grapheme", maxLength: 4 }));
const reports = fc.array(
  fc.record({
    id: fc.constant("a"),
    state: fc.constantFrom(undefined, null, "", ...STATES),
    ...Object.fromEntries(FIELDS.map((field) => [field, text])),
  }) as fc.Arbitrary<Report>,
  { minLength: 1 },
);

function merged(history: Report[]): Agent {
  return history.reduce<Agent | undefined>((old, report, i) => mergeReport(old, report, i + 1, i * 10), undefined)!;
}

Deno.test("each field holds the last value given for it, and an empty one clears it", async () => {
  const property = fc.property(reports, (history) => {
    const agent = merged(history);
    for (const field of FIELDS) {
      assert.equal(agent[field], history.findLast((report) => typeof report[field] === "string")?.[field] || null);
    }
    assert.equal(agent.state, history.findLast((report) => report.state)?.state ?? "unknown");
    assert.deepEqual([agent.registered, agent.updated], [1, (history.length - 1) * 10]);
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a record knows whether it had a state after any position", async () => {
  const property = fc.property(reports, fc.nat(10), fc.constantFrom(...STATES), (history, cursor, state) => {
    const had = history.some((_, i) => i >= cursor && merged(history.slice(0, i + 1)).state === state);
    assert.equal(reachedSince(merged(history), [state], cursor)?.state, had ? state : undefined);
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

Deno.test("ever new states do not make a record grow", () => {
  const history = Array.from({ length: 200 }, (_, i) => ({ id: "a", state: `step ${i}` }));
  assert.equal(merged(history).reached.length, merged(history.slice(0, 50)).reached.length);
});

Deno.test("the size limit counts the bytes of the merged record", () => {
  const first = { id: "a", state: "s", message: "é".repeat(16 * 1024 - 1) };
  assert.equal(merged([first]).message, first.message);
  assert.throws(() => merged([first, { id: "a", cwd: "/" }]), { code: "too_large" });
});

Deno.test("a record forgets its pane's server when it gets another pane", () => {
  const first: Report = { id: "a", place: { host: "h", mux: "tmux", socket: "/s", instance: "1", id: "%1" } };
  assert.deepEqual(merged([first, { id: "a", state: "done" }]).place, first.place);
  for (const pane of ["%2", ""]) assert.equal(merged([first, { id: "a", pane }]).place, undefined);
});

Deno.test("a failure lasts until the agent works or starts again, and keeps its time when it is repeated", () => {
  const run = (pid: number): Partial<Report> => ({ process: { pid, started: "1", space: "s" } });
  const failed: Report = { id: "a", state: "done", failure: { kind: "limit", resetsAt: 99 }, ...run(1) };
  const after = (...later: Partial<Report>[]): Agent["failure"] =>
    merged([failed, ...later.map((report) => ({ id: "a", ...report }))]).failure;
  for (const report of [{}, { state: "done" }, { state: "ended" }, { failure: { kind: "limit" as const } }, run(1)]) {
    assert.deepEqual(after(report), { kind: "limit", at: 0, resetsAt: 99 });
  }
  for (const report of [{ state: "working" }, { state: "idle" }, { prompt: "go" }, { failure: null }, run(2)]) {
    assert.equal(after(report), undefined);
  }
  assert.deepEqual(after({ failure: { kind: "error" } }), { kind: "error", at: 10 });
  assert.equal(after({ state: "working" }, failed)?.at, 20);
});

Deno.test("an agent keeps its lead, and is stopped until it starts again", () => {
  const stopped: Report[] = [{ id: "a", lead: "boss" }, { id: "a", stopped: true }, { id: "a", state: "ended" }];
  assert.equal(merged(stopped).stopped, true);
  const back = merged([...stopped, { id: "a", state: "idle" }]);
  assert.deepEqual([back.lead, back.stopped], ["boss", undefined]);
});
