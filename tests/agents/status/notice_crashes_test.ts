import assert from "node:assert/strict";
import type { Report } from "../../../src/agents/registry/agent.ts";
import { applyReport, listAgents } from "../../../src/agents/registry/records.ts";
import { noticeCrashes } from "../../../src/agents/status/notice_crashes.ts";
import { processRef } from "../../../src/platform/process/processes.ts";
import { registryTest } from "../rig.ts";

registryTest("a record that changes while its crash is being noticed is judged again", async (registry) => {
  const { store, env, policy } = registry;
  const report = (report: Report) => store.transact((tx) => applyReport(tx, report, policy));
  const agents = () => store.read((reader) => listAgents(reader, policy));
  const alive = processRef(Deno.pid, env)!;
  const dead = { ...alive, started: "0" };
  for (const id of ["late", "ended", "restarted"]) await report({ id, state: "working", process: dead });
  const before = await agents();
  await report({ id: "late", state: "working" });
  await report({ id: "ended", state: "ended" });
  await report({ id: "restarted", state: "working", process: alive });
  await noticeCrashes(registry, before);
  assert.deepEqual((await agents()).map(({ failure }) => failure?.kind), ["crash", undefined, undefined]);
});
