import assert from "node:assert/strict";
import { callMethod } from "../../../src/agents/api/methods.ts";
import { checkPolicy, readPolicy } from "../../../src/agents/registry/policy.ts";
import { sweepAgents } from "../../../src/agents/registry/records.ts";
import type { Registry } from "../../../src/agents/registry/registry.ts";
import { DAY } from "../../../src/platform/duration.ts";
import { registryTest, report } from "../rig.ts";

async function ids(registry: Registry) {
  return (await callMethod(registry, "agent.list", {})).agents.map((agent) => agent.id);
}

Deno.test("times are fractional seconds, 0 is never, and a MUXBUS variable wins", () => {
  assert.deepEqual(readPolicy({}), { maxAge: 259_200_000, reannounce: 30_000, sweepEvery: 3_600_000 });
  const env = { MUXBUS_MAX_AGE: "1.5", HERDLET_MAX_AGE: "9", HERDLET_BLOCKED_REEMIT: "0", MUXBUS_PRUNE_INTERVAL: " 2" };
  assert.deepEqual(readPolicy(env), { maxAge: 1500, reannounce: Infinity, sweepEvery: 2000 });
  assert.deepEqual(readPolicy({ HERDLET_MAX_AGE: "soon", MUXBUS_BLOCKED_REEMIT: "2" }), {
    ...readPolicy({}),
    reannounce: 2000,
  });
  assert.throws(() => checkPolicy({ HERDLET_MAX_AGE: "soon" }), { code: "bad_setting", message: /HERDLET_MAX_AGE/ });
});

registryTest("with no sweep, finished records last a day and others three", async (registry, world) => {
  for (const state of ["done", "ended", "working"]) await report(registry, state, state, { message: "old" });
  world.advance(DAY);
  assert.deepEqual(await ids(registry), ["done", "ended", "working"]);
  world.advance(1);
  assert.deepEqual(await ids(registry), ["working"]);
  await assert.rejects(callMethod(registry, "agent.get", { id: "done" }), { code: "not_found" });
  await assert.rejects(callMethod(registry, "wait", { id: "done", state: "done", timeout_ms: 1 }), { code: "timeout" });
  world.advance(2 * DAY);
  assert.deepEqual(await ids(registry), []);
  assert.equal((await report(registry, "working", "idle")).message, null);
});

registryTest("turning off the age limit keeps only unfinished records", async (registry, world) => {
  for (const state of ["done", "working"]) await report(registry, state, state);
  world.advance(1000 * DAY);
  assert.deepEqual(await ids(registry), ["working"]);
}, { MUXBUS_MAX_AGE: "0" });

registryTest("sweeping frees every expired record and no other", async (registry, world) => {
  await Promise.all(Array.from({ length: 250 }, (_, i) => report(registry, `a${i}`, i === 7 ? "idle" : "done")));
  world.advance(2 * DAY);
  while (await registry.store.transact((tx) => sweepAgents(tx, registry.policy)));
  world.advance(-2 * DAY);
  assert.deepEqual(await ids(registry), ["a7"]);
});
