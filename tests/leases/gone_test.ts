import assert from "node:assert/strict";
import { applyReport } from "../../src/agents/registry/records.ts";
import { markGone } from "../../src/leases/gone.ts";
import type { Hold } from "../../src/leases/lease.ts";
import { processRef } from "../../src/platform/process/processes.ts";
import { registryTest } from "../agents/rig.ts";

registryTest("only proof marks a holder as gone, and only on a lease that nothing else would end", async (registry) => {
  const { store, env, policy } = registry;
  const alive = processRef(Deno.pid, env)!;
  const dead = { ...alive, started: "0" };
  const holder = { name: "ada", job: "", run: "", pid: String(Deno.pid) };
  const gone = async (more: Partial<Hold>) =>
    (await store.read((reader) => markGone(reader, [{ holder, ...more } as Hold], env)))[0]!.gone ?? false;
  const report = (state: string) =>
    store.transact((tx) => applyReport(tx, { id: "ada", state, process: alive }, policy));
  assert.equal(await gone({ signs: { processes: [dead] } }), true);
  assert.equal(await gone({ signs: { processes: [dead] }, expiresAt: store.now() + 1 }), false);
  assert.equal(await gone({ signs: { processes: [alive, { ...dead, space: "elsewhere" }] } }), false);
  assert.equal(await gone({}), false);
  await report("working");
  assert.equal(await gone({ signs: { processes: [dead] } }), false, "the holder runs again");
  await report("ended");
  assert.equal(await gone({}), true, "a lease of an earlier release goes by the record");
  assert.equal(await gone({ holder: { ...holder, pid: "1" } }), false, "a namesake's record proves nothing");
});
