import assert from "node:assert/strict";
import { callMethod } from "../../src/agents/api/methods.ts";
import { resolveCaller } from "../../src/agents/identity/resolve.ts";
import { applyReport } from "../../src/agents/registry/records.ts";
import type { Registry } from "../../src/agents/registry/registry.ts";
import { hasEnded } from "../../src/leases/while_alive.ts";
import { DAY } from "../../src/platform/duration.ts";
import { callerWith } from "../agents/identity/rig.ts";
import { registryTest, report } from "../agents/rig.ts";

/** Makes the condition for a working ada who is known only by her record. Returns the question whether it has ended. */
async function conditionOnRecord(registry: Registry) {
  const { store, env } = registry;
  await report(registry, "ada", "working");
  const condition = await (await resolveCaller(registry, callerWith({}), { as: "ada" })).aliveCondition();
  assert.deepEqual(condition.processes, []);
  return () => store.read((reader) => hasEnded(reader, condition, env));
}

registryTest(
  "a condition stays ended when the ended record is acked, and when the name comes back",
  async (registry) => {
    const ended = await conditionOnRecord(registry);
    for (let batch = 0; batch < 3; batch++) {
      await registry.store.transact(async (tx) => {
        for (let n = 0; n < 90; n++) await applyReport(tx, { id: "bob", state: "working" }, registry.policy);
      });
    }
    await report(registry, "ada", "ended");
    await callMethod(registry, "agent.ack", { id: "ada" });
    assert.equal(await ended(), true);
    await report(registry, "ada", "working");
    assert.equal(await ended(), true);
  },
);

registryTest("a condition stays ended when the ended record expires", async (registry, world) => {
  const ended = await conditionOnRecord(registry);
  await report(registry, "ada", "ended");
  world.advance(2 * DAY);
  assert.equal(await ended(), true);
});

registryTest("a record that goes without having ended ends no condition", async (registry, world) => {
  await report(registry, "ada", "ended");
  const ended = await conditionOnRecord(registry);
  await report(registry, "bob", "ended");
  await callMethod(registry, "agent.remove", { id: "ada" });
  assert.equal(await ended(), false);
  await report(registry, "ada", "working");
  world.advance(4 * DAY);
  assert.equal(await ended(), false);
});
