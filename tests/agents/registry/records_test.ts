import assert from "node:assert/strict";
import { callMethod } from "../../../src/agents/api/methods.ts";
import { restoreAgent } from "../../../src/agents/registry/records.ts";
import { registryTest, report } from "../rig.ts";

registryTest("a stored record without blockedAtStart still tells of a dialog at start", async (registry) => {
  const fields = { state: "blocked", agent: "codex", pane: null, cwd: null, session: null };
  for (const [message, expected] of [["awaiting an answer before it starts", true], ["may I?", false]] as const) {
    await registry.store.transact((tx) =>
      restoreAgent(tx, { ...fields, id: "ada", message, updated: tx.now }, registry.policy)
    );
    assert.equal((await callMethod(registry, "agent.get", { id: "ada", detail: true })).blockedAtStart, expected);
  }
});

registryTest("a name is reserved only in place of the record that was judged", async (registry) => {
  const reserve = (replaces?: number) => callMethod(registry, "agent.reserve", { id: "ada", cwd: "/new", replaces });
  await report(registry, "ada", "done", { message: "old" });
  const { position } = await callMethod(registry, "agent.get", { id: "ada", detail: true });
  await assert.rejects(reserve(), { code: "name_taken" });
  const { state, message, cwd } = await reserve(position);
  assert.deepEqual([state, message, cwd], ["unknown", null, "/new"]);
  await assert.rejects(reserve(position), { code: "name_taken" });
});
