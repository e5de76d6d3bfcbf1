import assert from "node:assert/strict";
import { callMethod } from "../../../src/agents/api/methods.ts";
import { hasDied, lookBeforeResume } from "../../../src/agents/control/resumable.ts";
import { findKnown, listKnown, sweepLaunches } from "../../../src/agents/launches/known_agent.ts";
import { findLaunch, saveLaunch } from "../../../src/agents/launches/launch_records.ts";
import type { Registry } from "../../../src/agents/registry/registry.ts";
import { hasCrashedByProcess } from "../../../src/agents/status/crash.ts";
import { RegistryClient } from "../../../src/client/registry_client.ts";
import { DAY } from "../../../src/platform/duration.ts";
import { thisProcess } from "../../../src/platform/process/caller.ts";
import { processRef } from "../../../src/platform/process/processes.ts";
import { registryTest, report } from "../rig.ts";

const LAUNCH = { command: { kind: "claude", program: ["claude"], flags: ["--verbose"] }, cwd: "/", variables: {} };

const apiOf = (registry: Registry) =>
  RegistryClient.open(registry, thisProcess(registry.env), { path: "/none", named: false });

registryTest("an agent can be resumed for 14 days after its last report, or while it runs", async (registry, world) => {
  const [api, { store, env }] = [await apiOf(registry), registry];
  for (const id of ["dead", "resting", "removed", "exited"]) {
    const process = id === "resting" ? processRef(Deno.pid, env) : undefined;
    await report(registry, id, id === "exited" ? "ended" : "done", { session: `s-${id}`, process });
    await store.transact((tx) => saveLaunch(tx, id, LAUNCH));
  }
  await callMethod(registry, "agent.remove", { id: "removed" });

  world.advance(13 * DAY);
  assert.deepEqual((await listKnown(api)).map(({ id }) => id), ["dead", "resting"]);
  await sweepLaunches(store, env);
  for (const id of ["dead", "removed", "exited"]) {
    const { agent, isRegistered, launch } = (await findKnown(api, id))!;
    assert.deepEqual([agent.session, isRegistered, launch], [`s-${id}`, false, LAUNCH]);
  }

  world.advance(2 * DAY);
  assert.equal(await findKnown(api, "dead"), undefined);
  await sweepLaunches(store, env);
  const launches = await store.read((reader) => Promise.all(["dead", "resting"].map((id) => findLaunch(reader, id))));
  assert.deepEqual(launches, [undefined, LAUNCH]);
});

registryTest("an acknowledged crash can still be resumed with all the others", async (registry) => {
  await report(registry, "hung-up", "ended", { session: "s", failure: "crash" });
  await report(registry, "exited", "ended", { session: "t" });
  for (const id of ["hung-up", "exited"]) await callMethod(registry, "agent.ack", { id });
  assert.deepEqual((await listKnown(await apiOf(registry))).map(({ id }) => id), ["hung-up"]);
});

if (Deno.build.os === "linux") {
  registryTest("a process of an earlier boot has died, and one of another machine is unknown", async (registry) => {
    const api = await apiOf(registry);
    const own = processRef(Deno.pid, registry.env)!;
    const rebooted = own.space.replace(/[\da-f-]{36}/, crypto.randomUUID());
    for (const [space, died] of [[own.space, false], [rebooted, true], [`other-${rebooted}`, false]] as const) {
      await report(registry, "ada", "working", { session: "s", process: { ...own, space } });
      const known = (await findKnown(api, "ada"))!;
      assert.equal(await hasDied(api, known, await lookBeforeResume(api, known)), died, space);
      assert.equal(hasCrashedByProcess(known.agent, registry.env), died, space);
    }
  });
}
