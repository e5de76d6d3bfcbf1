import assert from "node:assert/strict";
import { callMethod } from "../../../src/agents/api/methods.ts";
import { applyCrash, findAgent } from "../../../src/agents/registry/records.ts";
import { beginWait, registryTest, report } from "../rig.ts";

const idsOf = ({ matched }: { matched: { id: string }[] }) => matched.map(({ id }) => id);

registryTest("a wait for failed ends at any failure, however brief, and at no success", async (registry) => {
  await report(registry, "ada", "done");
  const { result } = await beginWait(registry, { id: "ada", state: "Failed" });
  await report(registry, "ada", "done", { failure: "limit", resets_at: 1_800_000_000 });
  await report(registry, "ada", "working");
  const { state, failure, resets_at, already } = await result;
  assert.deepEqual([state, failure, resets_at, already], ["done", "limit", 1_800_000_000, false]);
  const late = await callMethod(registry, "wait", { id: "ada", state: "failed", since: 1, timeout_ms: 30_000 });
  assert.equal(late.failure, "limit");
});

registryTest("a crash is no report of the state that the agent died in", async (registry) => {
  const { store, policy } = registry;
  await report(registry, "a", "done");
  const done = await beginWait(registry, { ids: ["a", "b"], state: "done", edge: true });
  const failed = await beginWait(registry, { id: "a", state: "failed", edge: true });
  await store.transact(async (tx) => await applyCrash(tx, (await findAgent(tx, "a", policy))!));
  await report(registry, "b", "done");
  assert.deepEqual([(await done.result).id, (await failed.result).failure], ["b", "crash"]);
});

registryTest("a wait for all of a prefix leaves out the exceptions and the stopped", async (registry) => {
  for (const id of ["s/lead", "s/a", "s/b", "s/c"]) await report(registry, id, "working");
  await report(registry, "s/c", "ended", { stopped: true });
  const terms = { prefix: "s/", except: ["s/lead"], state: "done", all: true };
  await assert.rejects(callMethod(registry, "wait", { ...terms, ids: ["new"], timeout_ms: 1 }), {
    hint: "still out: new, s/a, s/b",
  });
  const { result } = await beginWait(registry, terms);
  await report(registry, "s/a", "done");
  await report(registry, "s/b", "working", { stopped: true });
  assert.deepEqual(idsOf(await result), ["s/a"]);
});

registryTest("a wait for the end of all counts the stopped", async (registry) => {
  await report(registry, "s/a", "ended");
  await report(registry, "s/b", "idle", { stopped: true });
  const { result } = await beginWait(registry, { prefix: "s/", state: "ended", all: true });
  await report(registry, "s/b", "ended");
  assert.deepEqual(idsOf(await result), ["s/a", "s/b"]);
});

registryTest("states match in any letter case, and only a known one is respelled", async (registry) => {
  assert.equal((await report(registry, "a", "DONE")).state, "done");
  assert.equal((await report(registry, "b", "In Review")).state, "In Review");
  const terms = { ids: ["a", "b"], states: ["Done", "in review"], all: true, timeout_ms: 30_000 };
  assert.deepEqual(idsOf(await callMethod(registry, "wait", terms)), ["a", "b"]);
});
