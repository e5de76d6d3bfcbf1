import assert from "node:assert/strict";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { acquire, attemptClaim } from "../../src/leases/acquire.ts";
import { bellOf } from "../../src/leases/bells.ts";
import { FEW_CLAIMS, HOLDS, INDEX } from "../../src/leases/hold_index.ts";
import { sweepIndex } from "../../src/leases/index_upkeep.ts";
import { readHolds, readQueue, ruleHoldsOf, sweepDeadHolds } from "../../src/leases/lease_store.ts";
import { sweepHoldings } from "../../src/leases/notices/chore.ts";
import { findConflicts } from "../../src/leases/paths/guard.ts";
import { release } from "../../src/leases/release.ts";
import type { Env } from "../../src/platform/env.ts";
import type { Store } from "../../src/store/store.ts";
import { withFiles } from "../support/files.ts";
import { withStore } from "../support/store.ts";
import { until } from "../support/until.ts";
import { onMacos } from "../macos/on_macos.ts";
import { claimMany, claimOf, holdAsBefore, observed } from "./rig.ts";

function indexTest(name: string, body: (store: Store, env: Env, root: string) => Promise<void>) {
  Deno.test(name, () => withFiles({ "src/a.ts": "" }, (root) => withStore((store, { env }) => body(store, env, root))));
}

async function isGranted(store: Store, env: Env, name: string, ...resources: string[]) {
  return (await attemptClaim(store, claimOf(name, resources), { env, queue: false })).granted;
}

async function isGuarded(store: Store, env: Env, path: string) {
  const editor = { holders: [], inside: [] };
  return (await store.read((reader) => findConflicts(reader, env, editor, [path], { cwd: "/" }))).length > 0;
}

async function costOf(store: Store, root: string, work: () => Promise<unknown>) {
  const before = store.keysRead;
  const { disk, locked } = await observed(root, work);
  assert.deepEqual(locked, []);
  return { keys: store.keysRead - before, disk };
}

indexTest("claiming, guarding and releasing cost the same however much is held elsewhere", async (store, env, root) => {
  const resources = Array.from({ length: 32 }, (_, index) => `path:${root}/src/${index}.ts`);
  const cost = () =>
    costOf(store, root, async () => {
      assert.ok(await isGranted(store, env, "ada", ...resources));
      assert.ok(await isGuarded(store, env, `${root}/src/7.ts`));
      await release(store, claimOf("ada", resources), env);
    });
  await claimMany(store, env, `${root}/lib`, 20);
  const few = await cost();
  await claimMany(store, env, `${root}/src/more`, 640);
  const many = await cost();
  assert.equal(many.disk, few.disk);
  // Two sweeps look at a batch each, and the batches were short before.
  assert.ok(many.keys <= few.keys + 100, `${few.keys} keys, then ${many.keys}`);
});

indexTest(
  "a waiter is not woken for other resources, and its look reads only its obstacle",
  async (store, env, root) => {
    await claimMany(store, env, `${root}/src`, 64);
    const wanted = `path:${root}/src/1.ts`;
    const other = ["a", "b", "c", "d", "e", "f"].map((name) => `path:${root}/${name}.ts`)
      .find((each) => bellOf(each) !== bellOf(wanted))!;
    let looks = 0;
    const counting = store.withSignal(new AbortController().signal);
    counting.listen = (topic) => {
      const listener = store.listen(topic);
      assert.equal(topic, bellOf(wanted));
      return { ...listener, next: (...args) => (looks++, listener.next(...args)) };
    };
    const waiting = acquire(counting, claimOf("bob", [wanted]), { env, waitMs: 60_000 });
    await until(() => looks > 0, "the waiter to rest");
    const { bells } = await observed(root, async () => {
      await isGranted(store, env, "cy", other);
      await release(store, claimOf("cy", [other]), env);
    });
    assert.ok(!bells.has(bellOf(wanted)));
    const before = looks;
    const idle = await costOf(store, root, () => until(() => looks > before, "another look"));
    assert.equal(idle.disk, 0);
    assert.ok(idle.keys <= 2 * (looks - before), `${idle.keys} keys`);
    // An earlier release rings no resource's bell.
    await store.transact((tx) => tx.delete(HOLDS, [2]));
    assert.equal((await waiting)[0]!.resource, wanted);
    assert.deepEqual(await store.read((reader) => readQueue(reader, env)), []);
  },
);

indexTest("the holds of an earlier release count before and after they are indexed", async (store, env, root) => {
  await claimMany(store, env, `${root}/lib`, FEW_CLAIMS + 1);
  const files = await holdAsBefore(store, "old", `path:${root}/src`);
  for (let index = 0; index < 120; index++) await holdAsBefore(store, "old", `name${index}`);
  await holdAsBefore(store, "old", "Browser", { rule: { agent: "old", calls: [], keptUntil: 2e12 } });
  const look = () =>
    costOf(store, root, async () => {
      assert.ok(await isGuarded(store, env, `${root}/src/a.ts`));
      assert.ok(!await isGranted(store, env, "ada", "browser"));
      assert.equal((await store.read((reader) => ruleHoldsOf(reader, ["old"], env))).length, 1);
    });
  assert.ok((await look()).keys > 120);
  await sweepDeadHolds(store, env);
  assert.ok((await look()).keys < 30);
  await store.transact((tx) => tx.delete(HOLDS, [files.id]));
  assert.ok(!await isGuarded(store, env, `${root}/src/a.ts`));
  await sweepHoldings(openRegistry(store, env));
  assert.ok((await store.read((reader) => reader.list(INDEX))).every(({ key }) => key[1] !== files.id));
});

indexTest("a link that is newer than a claim is followed", async (store, env, root) => {
  await isGranted(store, env, "ada", `path:${root}/src/a.ts`);
  Deno.renameSync(`${root}/src`, `${root}/moved`);
  Deno.symlinkSync("moved", `${root}/src`);
  assert.ok(await isGuarded(store, env, `${root}/moved/a.ts`));
  await claimMany(store, env, `${root}/lib`, FEW_CLAIMS);
  assert.ok(await isGuarded(store, env, `${root}/src/a.ts`));
  await sweepDeadHolds(store, env);
  assert.ok(await isGuarded(store, env, `${root}/moved/a.ts`));
  assert.ok(!await isGranted(store, env, "bob", `path:${root}/moved`));
  await release(store, claimOf("ada", [`path:${root}/moved/a.ts`]), env);
  assert.ok(await isGranted(store, env, "bob", `path:${root}/moved`));
});

indexTest(
  "the index finds another letter case where that is one file, and a very long path",
  async (store, env, root) => {
    await claimMany(store, env, `${root}/lib`, FEW_CLAIMS);
    await isGranted(store, env, "ada", `path:${root}/Caf\u00e9`);
    await onMacos(async () => assert.ok(await isGuarded(store, env, `${root}/CAFE\u0301/a.ts`)));
    assert.ok(await isGuarded(store, env, `${root}/Caf\u00e9/${"\u4e00\u4e8c/".repeat(500)}a.ts`));
  },
);

Deno.test("lapsed holds that nobody asks for do not pile up", () =>
  withStore(async (store, { env, advance }) => {
    for (let round = 0; round < 20; round++) {
      await claimMany(store, env, `/round${round}`, 32, { ttl: 1 });
      advance(1);
    }
    const stored = await store.read((reader) => Promise.all([reader.list(HOLDS), reader.list(INDEX)]));
    assert.ok(stored.every(({ length }) => length <= 96), `${stored[0].length} holds`);
  }));

Deno.test("a claim that another process makes while the index is swept still keeps others out", () =>
  withStore(async (store, { env, open }) => {
    await isGranted(store, env, "ada", "printer");
    await store.read((reader) => readHolds(reader, env));
    const overtaken = store.withSignal(new AbortController().signal);
    overtaken.read = (work) =>
      store.read(async (reader) => {
        assert.ok(await isGranted(open(), env, "bob", "browser"));
        return await work(reader);
      });
    await sweepIndex(overtaken);
    assert.ok(!await isGranted(store, env, "cy", "browser"));
  }));
