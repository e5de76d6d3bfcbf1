import assert from "node:assert/strict";
import { findAgent } from "../../src/agents/registry/records.ts";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { socketAddress } from "../../src/client/address.ts";
import * as planner from "../../src/mentions/plan.ts";
import type { Context } from "../../src/ops/context.ts";
import { claimLeases } from "../../src/ops/leases/claim.ts";
import { postMessage } from "../../src/ops/threads/post.ts";
import { FileLock } from "../../src/platform/file_lock.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore, type World } from "../support/store.ts";
import { until } from "../support/until.ts";
import { handleHook } from "./handle.ts";

const EDIT = { tool_name: "Edit", tool_input: { file_path: "a.ts" } };

/** One process that serves the hooks of many callers, each in a directory of its own. */
function server(store: Store, world: World) {
  const registry = openRegistry(store, world.env);
  const warnings: string[] = [];
  const contextOf = (name: string, signal = new AbortController().signal): Context => {
    const cwd = `${Deno.realPathSync(world.env.HOME!)}/${name}`;
    const caller = { env: { ...world.env, MUXBUS_ID: name, MUXBUS_PID: "1" }, cwd, pid: undefined, signal };
    const socket = socketAddress(world.env);
    return { ...registry, caller: { ...caller, processes: () => [] }, socket, warn: (text) => warnings.push(text) };
  };
  return {
    warnings,
    contextOf,
    /** The reply as JSON, or "". */
    async fire(name: string, event: string, fields = {}, signal?: AbortSignal) {
      const payload = { hook_event_name: event, session_id: name, ...fields };
      return JSON.stringify((await handleHook(contextOf(name, signal), { payload })).reply) ?? "";
    },
    post: (text: string) => postMessage(contextOf("pat"), { kind: "note", text }, () => planner),
    claimFileOf: (name: string) =>
      claimLeases(contextOf("pat"), { resources: [`path:${contextOf(name).caller.cwd}/a.ts`], ttl: 60_000 }),
    record: async (name: string) => (await store.read((reader) => findAgent(reader, name, registry.policy)))!,
    /** Holds the writers' lock as a process would that does not run. */
    async lockWriters() {
      const lock = new FileLock(`${world.dir}/store.lock`);
      const release = (await lock.acquire(Infinity))!;
      Deno.truncateSync(`${world.dir}/store.lock`);
      return async () => {
        release();
        lock.close();
        // The store's turns are served in order, so every earlier request is over after this.
        await store.transact(() => {});
      };
    },
  };
}

function hookTest(name: string, body: (bus: ReturnType<typeof server>) => Promise<void>) {
  Deno.test(name, () => withStore((store, world) => body(server(store, world))));
}

/** Runs `body` with the set of the timers that are set and have neither fired nor been cleared. */
async function watchingTimers(body: (pending: Set<unknown>) => Promise<void>) {
  const { timeout } = AbortSignal;
  const pending = new Set<unknown>();
  // A timer is a signal that times out, and it is cancelled by removing its listener.
  AbortSignal.timeout = (ms) => {
    const timer = timeout.call(AbortSignal, ms);
    const remove = timer.removeEventListener.bind(timer);
    pending.add(timer);
    timer.addEventListener("abort", () => pending.delete(timer));
    timer.removeEventListener = (...args: Parameters<typeof remove>) => (pending.delete(timer), remove(...args));
    return timer;
  };
  try {
    await body(pending);
  } finally {
    AbortSignal.timeout = timeout;
  }
}

hookTest("callers at once each get their own record, directory, news and verdict", async (bus) => {
  const names = ["ada", "bob", "cy", "di"];
  const all = (event: string, fields = {}) => Promise.all(names.map((name) => bus.fire(name, event, fields)));
  assert.deepEqual((await all("SessionStart")).map((primer) => /Name: (\w+)/.exec(primer)?.[1]), names);
  for (const name of names) assert.equal((await bus.record(name)).cwd, bus.contextOf(name).caller.cwd);

  await bus.claimFileOf("bob");
  assert.deepEqual((await all("PreToolUse", EDIT)).map((reply) => /"deny"/.test(reply)), [false, true, false, false]);

  for (const name of names) await bus.post(`@${name} hello`);
  const news = (await Promise.all([all("PostToolUse"), all("PostToolUse")])).flat();
  assert.deepEqual(news.flatMap((reply) => reply.match(/@\w+/g) ?? []).sort(), names.map((name) => `@${name}`));
  news.forEach((reply, index) => assert.ok(!reply || reply.includes(`@${names[index % names.length]} `)));
  assert.deepEqual(bus.warnings, []);
});

hookTest("an aborted call commits nothing, takes no news and leaves no timer", async (bus) => {
  for (const name of ["ada", "bob"]) await bus.fire(name, "SessionStart");
  await bus.post("@ada @bob hello");
  const before = await bus.record("ada");
  assert.equal(await bus.fire("ada", "PostToolUse", {}, AbortSignal.abort(new Error("too early"))), "");

  const unlock = await bus.lockWriters();
  await watchingTimers(async (pending) => {
    const abort = new AbortController();
    const calls = ["PostToolUse", "UserPromptSubmit"].map((event) => bus.fire("ada", event, {}, abort.signal));
    // Each call then has a timer for a stall, one for its transaction and one for the lock.
    await until(() => pending.size >= 6, "both calls to wait for the lock");
    abort.abort(new Error("hung up"));
    assert.deepEqual(await Promise.all(calls), ["", ""]);
    await new Promise((resolve) => setTimeout(resolve, 0));
    assert.equal(pending.size, 0);
  });
  const other = bus.fire("bob", "PostToolUse");
  await unlock();
  assert.match(await other, /hello/);
  assert.deepEqual(await bus.record("ada"), before);
  assert.deepEqual(bus.warnings, ["too early", "hung up", "hung up"]);
  assert.match(await bus.fire("ada", "PostToolUse"), /hello/);
});

hookTest("a denial comes back from a stalled store, and the report is not made later", async (bus) => {
  await bus.fire("ada", "SessionStart");
  await bus.claimFileOf("ada");
  const unlock = await bus.lockWriters();
  assert.match(await bus.fire("ada", "PreToolUse", EDIT), /"deny"/);
  await unlock();
  assert.deepEqual(bus.warnings, ["the store is locked, and nobody gets through"]);
  assert.equal((await bus.record("ada")).state, "idle");
});

hookTest("a denial comes back when the report is refused", async (bus) => {
  await bus.claimFileOf("ada");
  const payload = { hook_event_name: "PreToolUse", session_id: "ada", ...EDIT };
  const { reply, recorded } = await handleHook(bus.contextOf("ada"), { payload, kind: "k".repeat(100_000) });
  assert.match(JSON.stringify(reply), /"deny"/);
  assert.equal(recorded, false);
  assert.match(bus.warnings.join(), /over the limit/);
});
