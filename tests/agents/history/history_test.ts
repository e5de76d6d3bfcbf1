import assert from "node:assert/strict";
import { callMethod } from "../../../src/agents/api/methods.ts";
import { readHistory, recordHistory, sweepHistory } from "../../../src/agents/history/history.ts";
import { applyCrash, findAgent } from "../../../src/agents/registry/records.ts";
import type { Registry } from "../../../src/agents/registry/registry.ts";
import { agentHistory, type HistoryInput } from "../../../src/ops/agents/history.ts";
import type { Context } from "../../../src/ops/context.ts";
import { DAY, HOUR, MINUTE } from "../../../src/platform/duration.ts";
import { registryTest, report } from "../rig.ts";

const lines = async ({ store }: Registry, id?: string) =>
  (await store.read((reader) => readHistory(reader, { id, from: 0, limit: 100 }))).reverse()
    .map(({ kind, failure, tookMs, text }) =>
      [kind, failure, tookMs && tookMs / MINUTE, text].filter(Boolean).join(" ")
    );
const crash = ({ store, policy }: Registry, id: string) =>
  store.transact(async (tx) => await applyCrash(tx, (await findAgent(tx, id, policy))!));
const failureOf = async (registry: Registry, id: string) => (await callMethod(registry, "agent.get", { id })).failure;
const process = (pid: number) => ({ pid, started: "1", space: "elsewhere" });

async function read(registry: Registry, input: HistoryInput) {
  const warnings: string[] = [];
  const context = { ...registry, warn: (text: string) => void warnings.push(text) } as Context;
  return { ...await agentHistory(context, input), warnings };
}

async function fill({ store }: Registry, count: number, id: (index: number) => string) {
  for (let first = 0; first < count; first += 400) {
    await store.transact((tx) => {
      for (let i = first; i < Math.min(count, first + 400); i++) recordHistory(tx, { id: id(i), kind: "finished" });
    });
  }
}

registryTest("an agent's reports become its history, and a repeated report adds nothing", async (registry, world) => {
  const steps: [number, string, Record<string, unknown>?][] = [
    [0, "idle", { agent: "claude" }],
    [1, "working"],
    [2, "working"],
    [1, "blocked", { message: "rm -r build" }],
    [5, "blocked"],
    [7, "working", { message: "" }],
    [1, "done", { message: "all\ngreen" }],
    [1, "done"],
    [1, "working"],
    [1, "done", { failure: "limit", message: "429" }],
    [1, "done", { failure: "limit" }],
    [1, "ended"],
    [1, "idle", { message: "" }],
    [1, "idle", { stopped: true }],
    [1, "ended"],
  ];
  for (const [minutes, state, fields] of steps) {
    world.advance(minutes * MINUTE);
    await report(registry, "ada", state, fields);
  }
  assert.deepEqual(await lines(registry), [
    ...["started claude", "waited 12 rm -r build", "finished 16 all green", "failed limit 429", "exited"],
    ...["started claude", "stopped"],
  ]);
  assert.deepEqual(await lines(registry, "ada"), await lines(registry));
  assert.deepEqual(await lines(registry, "ad"), []);
});

registryTest(
  "a crash ends a wait for a person, and outlasts the dead program's last hooks",
  async (registry, world) => {
    await report(registry, "ada", "blocked", { process: process(1), message: "may I?" });
    world.advance(3 * MINUTE);
    await crash(registry, "ada");
    await report(registry, "ada", "done");
    assert.equal(await failureOf(registry, "ada"), "crash");
    await report(registry, "ada", "idle", { process: process(2) });
    assert.equal(await failureOf(registry, "ada"), null);
    assert.deepEqual(await lines(registry), [
      "started",
      "waited 3 may I?",
      "died crash while blocked: may I?",
      "started",
    ]);
  },
);

registryTest("word of a clean exit that comes late takes the crash back", async (registry) => {
  await report(registry, "ada", "idle", { process: process(1) });
  await crash(registry, "ada");
  await report(registry, "ada", "ended");
  assert.deepEqual([await failureOf(registry, "ada"), await lines(registry)], [null, ["started", "exited"]]);
});

registryTest("a stop that is taken back leaves no entry", async (registry) => {
  await report(registry, "ada", "idle", { stopped: true });
  await report(registry, "ada", "idle", { stopped: false });
  assert.deepEqual(await lines(registry), ["started"]);
});

registryTest("a report reads its window alone, and one agent's reads no other's", async (registry, world) => {
  const cost = async (input: HistoryInput) => {
    const before = registry.store.keysRead;
    return [(await read(registry, input)).entries.length, registry.store.keysRead - before];
  };
  await fill(registry, 1200, (i) => `w${i % 50}`);
  world.advance(DAY);
  await fill(registry, 5, () => "ada");
  for (const input of [{}, { id: "ada", since: 14 * DAY }]) {
    const [entries, keys] = await cost(input);
    assert.ok(entries === 5 && keys! < 12, `${entries} entries from ${keys} keys`);
  }
  assert.equal((await read(registry, { since: 2 * DAY, until: HOUR, prefix: "w4" })).agents.length, 11);
});

registryTest("routine entries give way first, and the report says so and counts them", async (registry, world) => {
  await report(registry, "zoe", "done", { failure: "error" });
  await report(registry, "yan", "blocked", { message: "may I?" });
  await fill(registry, 30, () => "ada");
  world.advance(HOUR);
  const { entries, agents, leftOut, warnings } = await read(registry, { limit: 3 });
  assert.deepEqual(entries.map(({ id, kind }) => `${id} ${kind}`), ["zoe failed", "ada finished", "yan waited"]);
  assert.deepEqual(agents.map(({ id, turns, waitedMs }) => [id, turns, waitedMs]), [
    ["zoe", 0, 0],
    ["yan", 0, HOUR],
    ["ada", 30, 0],
  ]);
  assert.deepEqual([leftOut, warnings.length], [31, 1]);
  assert.match(warnings[0]!, /showing 3 of 34 entries/);
});

registryTest("entries are gone after 14 days, and a sweep frees both their copies", async (registry, world) => {
  await fill(registry, 150, () => "old");
  world.advance(14 * DAY + 1);
  await fill(registry, 1, () => "new");
  assert.deepEqual((await read(registry, { since: 30 * DAY })).agents.map(({ id }) => id), ["new"]);
  while (await registry.store.transact(sweepHistory));
  world.advance(-14 * DAY);
  assert.deepEqual([await lines(registry), await lines(registry, "old")], [["finished"], []]);
});

registryTest("an end that follows a hangup is the same crash, and not a second one", async (registry, world) => {
  await report(registry, "ada", "idle", { process: process(1) });
  await crash(registry, "ada");
  world.advance(1);
  await report(registry, "ada", "ended", { failure: "crash" });
  assert.deepEqual(await lines(registry), ["started", "died crash while idle"]);
});
