import assert from "node:assert/strict";
import { acquire, attemptClaim, QUEUE_ENTRY_TTL_MS } from "../../src/leases/acquire.ts";
import { OVERTIME_MS } from "../../src/leases/ending.ts";
import type { Claim } from "../../src/leases/grant.ts";
import { readLeases } from "../../src/leases/lease_store.ts";
import { release } from "../../src/leases/release.ts";
import { processRef } from "../../src/platform/process/processes.ts";
import { withStore } from "../support/store.ts";
import { until } from "../support/until.ts";

function claim(name: string, more: Partial<Claim> = {}): Claim {
  const holder = { name, job: "", run: "", pid: "7" };
  const terms = { why: "", destination: { id: "global" } };
  return { holder, resources: ["browser"], slots: 1, wraps: false, inside: [], ...terms, ...more };
}

Deno.test("an extension keeps its start and token, and a claim after the lapse gets new ones", () =>
  withStore(async (store, world) => {
    const take = async () => (await acquire(store, claim("ada", { ttl: 1000 }), { env: world.env, waitMs: 0 }))[0]!;
    const first = await take();
    world.advance(999);
    const extended = await take();
    assert.deepEqual([extended.since, extended.token], [first.since, first.token]);
    world.advance(1000);
    const fresh = await take();
    assert.equal(fresh.since, world.now);
    assert.ok(fresh.token > first.token);
  }));

Deno.test("a suspended waiter holds up the queue only until its entry lapses", () =>
  withStore(async (store, { env, advance }) => {
    const attempt = (name: string, queue: boolean) => attemptClaim(store, claim(name), { env, queue });
    await attempt("ada", false);
    await attempt("bob", true);
    await release(store, claim("ada"), env);
    advance(QUEUE_ENTRY_TTL_MS - 1);
    assert.equal((await attempt("cy", false)).granted, false);
    advance(1);
    assert.equal((await attempt("cy", false)).granted, true);
  }));

Deno.test("a waiter keeps its queue entry for as long as it waits", () =>
  withStore(async (store, { env, advance }) => {
    const queue = async () => (await store.read((reader) => readLeases(reader, env))).queue;
    await acquire(store, claim("ada"), { env, waitMs: 0 });
    const waiting = acquire(store, claim("bob"), { env, waitMs: 600_000 });
    const first = await until(async () => (await queue())[0], "bob's entry");
    advance(QUEUE_ENTRY_TTL_MS * 2);
    const renewed = await until(async () => (await queue())[0], "the renewal");
    assert.deepEqual([renewed.ticket, renewed.since], [first.ticket, first.since]);
    await release(store, claim("ada"), env);
    assert.equal((await waiting)[0]!.holder.name, "bob");
    assert.deepEqual(await queue(), []);
  }));

Deno.test("a claim for a thread that does not exist is refused before it waits", () =>
  withStore(async (store, { env }) => {
    await acquire(store, claim("ada"), { env, waitMs: 0 });
    const lost = claim("bob", { destination: { id: "nowhere" } });
    await assert.rejects(acquire(store, lost, { env, waitMs: 1 }), /nowhere/);
  }));

Deno.test("a late renewal is awaited only from a wrapper that is seen to run, and not for ever", () =>
  withStore(async (store, { env, advance }) => {
    const wrapper = { id: "one", wrapper: processRef(Deno.pid, env), renews: true };
    await attemptClaim(store, claim("ada", { ttl: 1000, wraps: true, wrapper }), { env, queue: false });
    const held = async (from = env) => (await store.read((reader) => readLeases(reader, from))).holds.length > 0;
    advance(1000);
    assert.equal(await held({ ...env, MUXBUS_HOST: "elsewhere" }), false);
    advance(OVERTIME_MS - 1);
    assert.equal(await held(), true);
    advance(1);
    assert.equal(await held(), false);
  }));

Deno.test("a release tells of a lapse that nothing has swept yet, but not of one before the last claim", () =>
  withStore(async (store, { env, advance }) => {
    const take = () => acquire(store, claim("ada", { ttl: 1000 }), { env, waitMs: 0 });
    await take();
    advance(1000);
    await assert.rejects(release(store, claim("ada"), env), /your lease lapsed/);
    await take();
    await release(store, claim("ada"), env);
    await assert.rejects(release(store, claim("ada"), env), /ada#7: nobody holds it/);
  }));

Deno.test("the reasons of one claim fit in a commit or are refused by a limit, and far past it before any wait", () =>
  withStore(async (store, { env }) => {
    const resources = Array.from({ length: 32 }, (_, index) => `${index}`.padEnd(512, "x"));
    const take = (name: string, more: Partial<Claim>, waitMs = 0) =>
      acquire(store, claim(name, { resources, ...more }), { env, waitMs });
    const tooLarge = { code: "too_large", message: /each of 32 resources, is over the limit of 400 KiB/ };
    assert.equal((await take("a".repeat(512), { why: "\n".repeat(9600) })).length, 32);
    await assert.rejects(take("bob", { why: "\n".repeat(12_801) }, 600_000), tooLarge);
    await release(store, claim("a".repeat(512), { resources }), env);
    await assert.rejects(take("bob", { why: "\n".repeat(12_800) }), { code: "too_large", message: /800 KiB/ });
    // An extension writes each hold's own reason again.
    for (const resource of resources) await take("bob", { resources: [resource], why: "x".repeat(32 * 1024) });
    await assert.rejects(take("bob", {}), tooLarge);
    assert.equal((await release(store, claim("bob", { resources }), env)).length, 32);
  }));
