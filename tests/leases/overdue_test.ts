import assert from "node:assert/strict";
import { readPolicy } from "../../src/agents/registry/policy.ts";
import { acquire } from "../../src/leases/acquire.ts";
import { breakLease } from "../../src/leases/break.ts";
import type { Claim } from "../../src/leases/grant.ts";
import { readHolds, sweepLeases } from "../../src/leases/lease_store.ts";
import { release } from "../../src/leases/release.ts";
import { LeaseKeeper } from "../../src/leases/wrapper/lease_keeper.ts";
import { DAY, HOUR } from "../../src/platform/duration.ts";
import { processRef } from "../../src/platform/process/processes.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore, type World } from "../support/store.ts";

function claim(name: string, resource: string, more: Partial<Claim> = {}): Claim {
  const holder = { name, job: "", run: "", pid: "7" };
  const terms = { why: "", destination: { id: "global" } };
  return { holder, resources: [resource], slots: 1, wraps: false, inside: [], ...terms, ...more };
}

const take = (store: Store, { env }: World, claim: Claim) => acquire(store, claim, { env, waitMs: 0 });

/** A wrapper with `--renew`, an hour into its machine's sleep. */
async function sleeper(store: Store, world: World, resource: string, more: Partial<Claim> = {}) {
  const wrapper = { id: crypto.randomUUID(), wrapper: processRef(Deno.pid, world.env), renews: true };
  const holds = await take(store, world, claim("ada", resource, { ttl: 1000, wraps: true, wrapper, ...more }));
  world.advance(HOUR);
  return new LeaseKeeper(store, world.env, holds);
}

async function wake(keeper: LeaseKeeper) {
  await keeper.renew(1000);
  return (await keeper.check())[0]?.ending.how ?? "carries on";
}

Deno.test("a renewed lease that lapsed carries on with its token while only other things were granted", () =>
  withStore(async (store, world) => {
    const keeper = await sleeper(store, world, "browser");
    const held = async () => (await store.read((reader) => readHolds(reader, world.env))).map(({ token }) => token);
    assert.deepEqual(await held(), []);
    await take(store, world, claim("bob", "gpu"));
    assert.deepEqual(await keeper.check(), []);
    assert.equal(await wake(keeper), "carries on");
    assert.deepEqual(await held(), [1, 2]);
    world.advance(HOUR);
    assert.deepEqual(await keeper.release(), []);
    assert.equal(await wake(keeper), "lapsed");
  }));

Deno.test("it is lost once anybody was granted the resource, even if they have released it", () =>
  withStore(async (store, world) => {
    for (const [held, taken] of [["a", "a"], ["b", "B"], ["path:/nowhere/**", "path:/nowhere/a.ts"]] as const) {
      const keeper = await sleeper(store, world, held);
      await take(store, world, claim("bob", taken));
      await release(store, claim("bob", taken), world.env);
      assert.equal(await wake(keeper), "lapsed", taken);
    }
  }));

Deno.test("of the sleepers that share a resource, only the one whose slot was granted loses it", () =>
  withStore(async (store, world) => {
    await take(store, world, claim("bob", "port", { slots: 2, ttl: 1000 }));
    const keeper = await sleeper(store, world, "port", { slots: 2 });
    await take(store, world, claim("cy", "port", { slots: 2, ttl: 1000 }));
    assert.equal(await wake(keeper), "carries on");
    world.advance(HOUR);
    await take(store, world, claim("dee", "port"));
    assert.equal(await wake(keeper), "lapsed");
  }));

Deno.test("a break, or another wrapper under the same claim, ends it too", () =>
  withStore(async (store, world) => {
    const broken = await sleeper(store, world, "a");
    const request = { resource: "a", by: claim("pat", "a").holder, why: "stuck" };
    await breakLease(store, request, { env: world.env, policy: readPolicy({}) });
    assert.equal(await wake(broken), "broken");
    await take(store, world, claim("ada", "b"));
    const [first, second] = [await sleeper(store, world, "b"), await sleeper(store, world, "b")];
    assert.deepEqual([await wake(first), await wake(second)], ["lapsed", "carries on"]);
  }));

Deno.test("the lapsed lease of a dead wrapper is swept at once, and that of an unseen one in the end", () =>
  withStore(async (store, world) => {
    const self = processRef(Deno.pid, world.env)!;
    await sleeper(store, world, "a", { wrapper: { id: "dead", renews: true, wrapper: { ...self, started: "0" } } });
    await sleeper(store, world, "b", { wrapper: { id: "far", renews: true, wrapper: { ...self, space: "far" } } });
    const kept = async () =>
      (await store.transact((tx) => sweepLeases(tx, world.env))).overdue.map(({ run }) => run!.id);
    assert.deepEqual(await kept(), ["far"]);
    world.advance(30 * DAY);
    assert.deepEqual(await kept(), []);
  }));
