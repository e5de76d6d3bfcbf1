import assert from "node:assert/strict";
import { JOURNAL_LENGTH } from "../../../src/agents/registry/journal.ts";
import { callMethod, type Results } from "../../../src/agents/api/methods.ts";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { beginWait, makeNoise, registryTest, report, suspendable } from "../rig.ts";

function outcome({ id, state, already, matched }: Results["wait"]) {
  return [id, state, already, matched.map((agent) => agent.id)];
}

registryTest("a stored state ends a wait at once, with the earliest registered match first", async (registry) => {
  for (const [id, state] of [["z", "done"], ["m", "working"], ["a", "blocked"]]) await report(registry, id, state);
  const result = await callMethod(registry, "wait", { ids: ["a", "m", "z"], states: ["done", "blocked"] });
  assert.deepEqual(outcome(result), ["z", "done", true, ["z", "a"]]);
});

registryTest("ids and a prefix form a union, and neither need be registered", async (registry) => {
  for (const winner of ["solo", "shop/dev"]) {
    const { result } = await beginWait(registry, { ids: ["solo"], prefix: "shop/", state: "done" });
    await report(registry, "shopper", "done");
    await report(registry, "shop/qa", "working");
    await report(registry, winner, "done");
    assert.deepEqual(outcome(await result), [winner, "done", false, [winner]]);
    await callMethod(registry, "agent.remove", { id: winner });
  }
});

registryTest("a state that is replaced at once still wakes a waiter on another handle", async (registry, world) => {
  const { result } = await beginWait(openRegistry(world.open(), world.env), { id: "a", state: "done" });
  await Promise.all(["idle", "done", "working"].map((state) => report(registry, "a", state, { message: state })));
  assert.deepEqual(outcome(await result), ["a", "done", false, ["a"]]);
  assert.equal((await result).message, "done");
});

registryTest("an edge wait needs a new report, even an unchanged one, and lists the old matches", async (registry) => {
  for (const id of ["a", "b", "c"]) await report(registry, id, "done");
  const { result } = await beginWait(registry, { ids: ["a", "b", "c"], state: "done", edge: true });
  await callMethod(registry, "agent.remove", { id: "c" });
  await report(registry, "b", "done");
  assert.deepEqual(outcome(await result), ["b", "done", false, ["a", "b"]]);
});

registryTest("a blocked agent is announced again to an edge waiter, and its record stays", async (registry) => {
  const { updated } = await report(registry, "a", "blocked");
  const result = await callMethod(registry, "wait", { id: "a", state: "blocked", edge: true, timeout_ms: 20_000 });
  assert.deepEqual([...outcome(result), result.updated], ["a", "blocked", false, ["a"], updated]);
}, { HERDLET_BLOCKED_REEMIT: "0.01" });

for (const [state, period] of [["done", "0.01"], ["blocked", "0"]]) {
  registryTest(`${state} is not announced again with a period of ${period}`, async (registry) => {
    await report(registry, "a", state);
    await assert.rejects(callMethod(registry, "wait", { id: "a", state, edge: true, timeout_ms: 80 }), {
      code: "timeout",
      details: { agents: ["a"], prefix: null, states: [state] },
    });
  }, { MUXBUS_BLOCKED_REEMIT: period });
}

registryTest("a waiter that fell behind the trimmed journal still sees its transition", async (registry, world) => {
  await report(registry, "old", "done");
  const sleeper = suspendable(world);
  const { result } = await beginWait(sleeper.registry, { ids: ["old", "a"], state: "done", edge: true });
  const resume = sleeper.suspend();
  await report(registry, "a", "done");
  await report(registry, "a", "working");
  await makeNoise(registry, JOURNAL_LENGTH);
  resume();
  assert.deepEqual(outcome(await result), ["a", "done", false, ["old", "a"]]);
});

registryTest("calling off one wait leaves the others running", async (registry) => {
  const caller = new AbortController();
  const first = await beginWait(registry, { id: "a", state: "done" }, caller.signal);
  const second = await beginWait(registry, { id: "a", state: "done" });
  caller.abort();
  await assert.rejects(first.result, { name: "AbortError" });
  await report(registry, "a", "done");
  assert.equal((await second.result).id, "a");
});

registryTest("a wait fails when its store is removed", async (registry, world) => {
  const { result } = await beginWait(registry, { id: "a", state: "done" });
  Deno.removeSync(world.dir, { recursive: true });
  await assert.rejects(result, { code: "store_removed" });
});
