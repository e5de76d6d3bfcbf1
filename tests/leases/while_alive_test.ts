import assert from "node:assert/strict";
import { callMethod } from "../../src/agents/api/methods.ts";
import { applyReport } from "../../src/agents/registry/records.ts";
import type { Registry } from "../../src/agents/registry/registry.ts";
import { aliveConditionOf, hasEnded } from "../../src/leases/while_alive.ts";
import { DAY } from "../../src/platform/duration.ts";
import { registryTest, report } from "../agents/rig.ts";

/** Ties to a working ada that is known only by her record. Returns the question whether that tie is severed. */
async function tieToRecord(registry: Registry) {
  const { store, env } = registry;
  await report(registry, "ada", "working");
  const tie = await aliveConditionOf(store, env, { name: "ada", pid: "" });
  assert.deepEqual(tie.processes, []);
  return () => store.read((reader) => hasEnded(reader, tie, env));
}

registryTest("a tie stays severed when the ended record is acked, and when the name comes back", async (registry) => {
  const severed = await tieToRecord(registry);
  for (let batch = 0; batch < 3; batch++) {
    await registry.store.transact(async (tx) => {
      for (let n = 0; n < 90; n++) await applyReport(tx, { id: "bob", state: "working" }, registry.policy);
    });
  }
  await report(registry, "ada", "ended");
  await callMethod(registry, "agent.ack", { id: "ada" });
  assert.equal(await severed(), true);
  await report(registry, "ada", "working");
  assert.equal(await severed(), true);
});

registryTest("a tie stays severed when the ended record expires", async (registry, world) => {
  const severed = await tieToRecord(registry);
  await report(registry, "ada", "ended");
  world.advance(2 * DAY);
  assert.equal(await severed(), true);
});

registryTest("a record that goes without having ended severs no tie", async (registry, world) => {
  await report(registry, "ada", "ended");
  const severed = await tieToRecord(registry);
  await report(registry, "bob", "ended");
  await callMethod(registry, "agent.remove", { id: "ada" });
  assert.equal(await severed(), false);
  await report(registry, "ada", "working");
  world.advance(4 * DAY);
  assert.equal(await severed(), false);
});
