import assert from "node:assert/strict";
import { type RegistryEvent, subscribe } from "../../../src/agents/waits/events.ts";
import { JOURNAL_LENGTH } from "../../../src/agents/registry/journal.ts";
import { callMethod } from "../../../src/agents/api/methods.ts";
import type { Subscription } from "../../../src/agents/api/params.ts";
import type { Registry } from "../../../src/agents/registry/registry.ts";
import { until } from "../../support/until.ts";
import { makeNoise, registryTest, report, suspendable } from "../rig.ts";

/** Subscribes. The returned function waits for `count` events, and ends the subscription. */
async function collect(registry: Registry, filter: Subscription) {
  const seen: string[] = [];
  const brief = (event: RegistryEvent) =>
    "count" in event ? `missed ${event.count}` : `${event.id} ${"state" in event ? event.state : "removed"}`;
  const stop = await subscribe(registry, filter, {
    onEvent: (event) => seen.push(brief(event)),
    onError: (error) => seen.push(String(error)),
  });
  return (count: number) => until(() => seen.length >= count && seen, () => `more than ${seen}`).finally(stop);
}

registryTest("subscribers get later changes in order, and removals pass a state filter", async (registry) => {
  await report(registry, "a", "done");
  const [all, onlyA, onlyDone] = await Promise.all(
    [{}, { id: "a" }, { state: "done" }].map((filter) => collect(registry, filter)),
  );
  await report(registry, "a", "working");
  await report(registry, "b", "done");
  for (const id of ["b", "a"]) await callMethod(registry, "agent.remove", { id });
  assert.deepEqual(await all(4), ["a working", "b done", "b removed", "a removed"]);
  assert.deepEqual(await onlyA(2), ["a working", "a removed"]);
  assert.deepEqual(await onlyDone(3), ["b done", "b removed", "a removed"]);
});

registryTest("a subscriber that fell behind is told how much it missed, and goes on", async (registry, world) => {
  const sleeper = suspendable(world);
  const events = await collect(sleeper.registry, { id: "a" });
  const resume = sleeper.suspend();
  await report(registry, "a", "working");
  await makeNoise(registry, JOURNAL_LENGTH + 5);
  await report(registry, "a", "done");
  resume();
  assert.deepEqual(await events(2), ["missed 7", "a done"]);
});

registryTest("a newcomer to a lagging feed hears nothing of the time before it came", async (registry, world) => {
  const sleeper = suspendable(world);
  const veteran = await collect(sleeper.registry, { id: "a" });
  const resume = sleeper.suspend();
  await makeNoise(registry, JOURNAL_LENGTH);
  await report(registry, "a", "working");
  const newcomer = await collect({ ...registry, feed: sleeper.registry.feed }, {});
  await report(registry, "a", "done");
  resume();
  assert.deepEqual(await veteran(3), ["missed 2", "a working", "a done"]);
  assert.deepEqual(await newcomer(1), ["a done"]);
});

registryTest("the re-announcement of a blocked agent reaches no subscriber", async (registry) => {
  const events = await collect(registry, {});
  await report(registry, "a", "blocked");
  await callMethod(registry, "wait", { id: "a", state: "blocked", edge: true });
  await report(registry, "a", "done");
  assert.deepEqual(await events(2), ["a blocked", "a done"]);
}, { MUXBUS_BLOCKED_REEMIT: "0.01" });
