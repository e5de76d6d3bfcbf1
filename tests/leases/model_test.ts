import assert from "node:assert/strict";
import * as fc from "fast-check";
import { attemptClaim, QUEUE_ENTRY_TTL_MS } from "../../src/leases/acquire.ts";
import { readPolicy } from "../../src/agents/registry/policy.ts";
import { breakLease } from "../../src/leases/break.ts";
import type { Claim } from "../../src/leases/grant.ts";
import type { QueueEntry } from "../../src/leases/lease.ts";
import { dropQueueEntry, readLeases, saveQueueEntry } from "../../src/leases/lease_store.ts";
import { release } from "../../src/leases/release.ts";
import { LeaseKeeper } from "../../src/leases/wrapper/lease_keeper.ts";
import { processRef } from "../../src/platform/process/processes.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore, type World } from "../support/store.ts";
import { Model, type Wish } from "./model.ts";

const RESOURCES = ["a", "b", "c"];
const identity = (who: number) => ({ name: `agent${who}`, job: "", run: "", pid: "7" });

function claimOf(who: number, resources: string[], more: Partial<Claim> = {}): Claim {
  const terms = { why: "", destination: { id: "global" } };
  return { holder: identity(who), resources, slots: 1, wraps: false, inside: [], ...terms, ...more };
}

interface Actor {
  wish: Wish;
  claim: Claim;
  /** Real processes: a tied claim's agent, or a wrapper and its command. The hold ends with the last of them. */
  lives: Deno.ChildProcess[];
  entry?: QueueEntry;
  tenure?: LeaseKeeper;
}

/** Does each step to the real store and to the model, and compares them. */
class Trial {
  readonly model = new Model();
  readonly actors = new Map<number, Actor>();
  #lastToken = 0;

  constructor(readonly store: Store, readonly world: World, readonly seen: Set<string>) {}

  async claim(who: number, wish: Wish, queue: boolean) {
    if (this.actors.get(who)?.entry) return await this.attempt(who, true);
    if (this.actors.has(who)) return await this.renew(who);
    const lives = Array.from(
      { length: { bare: 0, tied: 1, with: 2 }[wish.kind] },
      () => new Deno.Command("sleep", { args: ["600"] }).spawn(),
    );
    const first = lives[0] && processRef(lives[0].pid, this.world.env)!;
    const claim = claimOf(who, wish.resources, { slots: wish.slots, ttl: wish.ttl });
    if (wish.kind === "tied") claim.whileAlive = { processes: [first!] };
    if (wish.kind === "with") {
      Object.assign(claim, { wraps: true, wrapper: { id: crypto.randomUUID(), wrapper: first } });
    }
    this.actors.set(who, { wish, claim, lives });
    await this.attempt(who, queue);
  }

  async attempt(who: number, queue: boolean) {
    const { store, model, world: { env, now } } = this;
    const actor = this.actors.get(who)!;
    const { wish, claim, entry } = actor;
    const result = await attemptClaim(store, claim, { env, pid: Deno.pid, queue, entry });
    assert.equal(result.granted, model.admits(who, wish, now), "granted out of turn or room, or refused in it");
    if (!result.granted) {
      actor.entry = result.entry;
      return queue ? model.wait(who, wish, now + QUEUE_ENTRY_TTL_MS) : await this.forget(who);
    }
    if (entry) this.seen.add(wish.resources.length > 1 ? "several after a wait" : "one after a wait");
    actor.entry = undefined;
    model.leave(who);
    assert.deepEqual(result.holds.map((hold) => hold.resource), wish.resources);
    for (const { resource, slot, token } of result.holds) {
      assert.ok(token > this.#lastToken, "the token did not rise");
      assert.ok(slot >= 1 && slot <= wish.slots, "a slot out of range");
      assert.ok(!model.seats.some((seat) => seat.resource === resource && seat.slot === slot), "one slot twice");
      if (slot > 1) this.seen.add("shared");
      model.seats.push({ who, resource, slots: wish.slots, slot, token, until: now + wish.ttl });
    }
    this.#lastToken = result.holds[0]!.token;
    if (!claim.wraps) return;
    actor.tenure = new LeaseKeeper(store, env, result.holds);
    await actor.tenure.recordCommand(actor.lives[1]!.pid);
  }

  async renew(who: number) {
    const { store, model, world: { env, now } } = this;
    const { tenure, wish, claim } = this.actors.get(who)!;
    const seats = model.seatsOf(who);
    if (tenure) {
      await tenure.renew(wish.ttl);
      await tenure.check();
      assert.deepEqual(tenure.holds.map((hold) => hold.resource), seats.map((seat) => seat.resource));
      this.seen.add(seats.length > 0 ? "renewed" : "renewed too late");
    } else if (seats.length > 0) {
      const resources = seats.map((seat) => seat.resource);
      assert.ok((await attemptClaim(store, { ...claim, resources }, { env, queue: false })).granted);
    }
    for (const seat of seats) seat.until = now + wish.ttl;
    if (seats.length === 0) await this.forget(who);
  }

  async release(who: number) {
    const { store, model, world: { env } } = this;
    const actor = this.actors.get(who);
    if (!actor) return;
    const held = model.seatsOf(who).map((seat) => seat.resource);
    if (actor.entry) await store.transact((tx) => dropQueueEntry(tx, actor.entry!));
    else if (actor.tenure) {
      assert.equal((await actor.tenure.release()).length, actor.wish.resources.length - held.length);
    } else {
      if (held.length < actor.wish.resources.length) await assert.rejects(release(store, actor.claim, env), /not held/);
      if (held.length > 0) await release(store, { ...actor.claim, resources: held }, env);
    }
    await this.forget(who);
  }

  async break(resource: string) {
    const count = this.model.seats.filter((seat) => seat.resource === resource).length;
    const breaking = breakLease(this.store, { resource, by: identity(99), why: "stuck" }, {
      env: this.world.env,
      policy: readPolicy({}),
    });
    if (count === 0) return await assert.rejects(breaking, /nobody holds/);
    assert.equal((await breaking).length, count);
    this.seen.add("broken");
    this.model.vacate((seat) => seat.resource === resource);
  }

  async kill(who: number, first: boolean) {
    const actor = this.actors.get(who);
    if (actor?.entry) {
      // Every waiter here is this process, so its entry is given to an earlier process of the same pid.
      const entry = { ...actor.entry, waiter: { ...actor.entry.waiter!, started: "0" } };
      await this.store.transact((tx) => saveQueueEntry(tx, entry, { quiet: true }));
      this.seen.add("dead waiter");
      return await this.forget(who);
    }
    if (!actor?.lives.length) return;
    await end(first ? actor.lives.shift()! : actor.lives.pop()!);
    if (this.model.seatsOf(who).length > 0) this.seen.add(actor.lives.length > 0 ? "half dead" : "dead holder");
    if (actor.lives.length === 0) await this.forget(who);
  }

  advance(ms: number) {
    this.world.advance(ms);
    this.model.vacate((seat) => seat.until <= this.world.now);
  }

  async forget(who: number) {
    await Promise.all(this.actors.get(who)!.lives.map(end));
    this.actors.delete(who);
    this.model.leave(who);
    this.model.vacate((seat) => seat.who === who);
  }

  async compare() {
    const { holds, queue } = await this.store.read((reader) => readLeases(reader, this.world.env));
    assert.deepEqual(
      holds.map((hold) => [hold.holder.name, hold.resource, hold.slot, hold.token, hold.expiresAt]),
      this.model.seats.map((seat) => [identity(seat.who).name, seat.resource, seat.slot, seat.token, seat.until]),
    );
    assert.deepEqual(
      queue.map((entry) => entry.holder.name),
      this.model.line.filter(({ until }) => until > this.world.now).map(({ who }) => identity(who).name),
    );
  }

  /** Holders release and waiters retry, the last to come first, while a newcomer keeps trying to get in between. */
  async drain() {
    for (const { who } of [...this.model.line]) await this.attempt(who, true);
    while (this.model.line.length > 0) {
      const waiting = this.model.line.map(({ who }) => who);
      for (const who of [...this.actors.keys()]) if (!waiting.includes(who)) await this.release(who);
      await this.claim(50, { resources: ["a"], slots: 1, ttl: 1000, kind: "bare" }, false);
      for (const who of waiting.toReversed()) await this.attempt(who, true);
      assert.ok(!this.actors.get(waiting[0]!)!.entry, "the first in line is starved");
    }
  }
}

async function end(child: Deno.ChildProcess) {
  child.kill("SIGKILL");
  await child.status;
}

const who = fc.nat(4);
const wish: fc.Arbitrary<Wish> = fc.record({
  resources: fc.shuffledSubarray(RESOURCES, { minLength: 1 }),
  slots: fc.constantFrom(1, 1, 2, 2, 3),
  ttl: fc.constantFrom(1000, 5000, 60_000),
  kind: fc.constantFrom("bare", "tied", "with"),
});
const step = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constant("claim" as const), who, wish, fc.constantFrom(true, true, false)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("release" as const), who) },
  { weight: 3, arbitrary: fc.tuple(fc.constant("kill" as const), who, fc.boolean()) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("advance" as const), fc.constantFrom(1, 999, 1000, 4000, 15_000)) },
  { weight: 1, arbitrary: fc.tuple(fc.constant("break" as const), fc.constantFrom(...RESOURCES)) },
);

Deno.test("no history gives too many holders, a falling token, a jumped queue or a starved waiter", async () => {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 60 }), (steps) =>
      withStore(async (store, world) => {
        const trial = new Trial(store, world, seen);
        try {
          for (const [action, ...args] of steps) {
            await Reflect.apply(trial[action], trial, args);
            await trial.compare();
          }
          await trial.drain();
        } finally {
          for (const who of [...trial.actors.keys()]) await trial.forget(who);
        }
      })),
    { seed: 5, numRuns: 20, endOnFailure: true },
  );
  const wanted = "broken,dead holder,dead waiter,half dead,one after a wait,renewed,renewed too late," +
    "several after a wait,shared";
  assert.equal([...seen].sort().join(), wanted);
});

Deno.test("claimants who hold one thing while they wait for a later one are never deadlocked by the queue", async () => {
  // Each takes its resources in rising order, in one claim or in several, so only the queue could close a circle.
  const plan = fc.tuple(fc.subarray(["a", "b", "c", "d"], { minLength: 1, maxLength: 3 }), fc.boolean())
    .map(([names, atOnce]) => atOnce ? [names] : names.map((name) => [name]));
  const circle: [string[][][], number[]] = [[[["b"], ["c"]], [["a"], ["b"]], [["a", "c"]]], [0, 1, 1, 2, 0]];
  await fc.assert(
    fc.asyncProperty(
      fc.array(plan, { minLength: 3, maxLength: 5 }),
      fc.array(fc.nat(4), { minLength: 8, maxLength: 12 }),
      (plans, order) =>
        withStore(async (store, { env }) => {
          const actors = plans.map((plan) => ({ plan, done: 0, entry: undefined as QueueEntry | undefined }));
          const move = async (who: number) => {
            const actor = actors[who];
            if (!actor || actor.done > actor.plan.length) return false;
            const next = actor.plan[actor.done];
            if (next) {
              const result = await attemptClaim(store, claimOf(who, next), { env, queue: true, entry: actor.entry });
              const arrived = !actor.entry;
              actor.entry = result.granted ? undefined : result.entry;
              if (!result.granted) return arrived;
            } else await release(store, claimOf(who, actor.plan.flat()), env);
            return ++actor.done > 0;
          };
          for (const who of order) await move(who);
          while (actors.some(({ plan, done }) => done <= plan.length)) {
            let moved = false;
            for (const who of actors.keys()) moved = await move(who) || moved;
            assert.ok(moved, "a deadlock");
          }
        }),
    ),
    { seed: 5, numRuns: 30, examples: [circle], endOnFailure: true },
  );
});
