import assert from "node:assert/strict";
import * as fc from "fast-check";
import { attemptClaim } from "../../src/leases/acquire.ts";
import type { Wait } from "../../src/leases/deadlock.ts";
import type { Claim } from "../../src/leases/grant.ts";
import type { Hold, QueueEntry } from "../../src/leases/lease.ts";
import { dropHold } from "../../src/leases/lease_store.ts";
import type { Env } from "../../src/platform/env.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore } from "../support/store.ts";
import { allCanFinish, COVERS, type Program, slotsOf } from "./cycle_model.ts";

interface Actor extends Program {
  /** The wrappers that it has entered. */
  inside: string[];
  holds: Hold[];
  waiting?: { claim: Claim; entry?: QueueEntry };
}

/**
 * Six programs claim on a real store. 0 to 2 have a name each. The rest use only nested wrappers: 3 and 4 under one
 * name, and 5 under a new name for each.
 */
class Trial {
  readonly actors: Actor[] = Array.from({ length: 6 }, () => ({ has: [], inside: [], holds: [] }));

  constructor(readonly store: Store, readonly env: Env, readonly seen: Set<string>) {}

  async claim(who: number, resources: string[], wrapped: boolean) {
    const actor = this.actors[who]!;
    if (actor.waiting) return void await this.attempt(actor);
    const name = who === 5 ? `alias${actor.inside.length}` : `agent${Math.min(who, 3)}`;
    const wraps = wrapped || who >= 3;
    const claim: Claim = {
      holder: { name, job: "", run: "", pid: "7" },
      resources,
      slots: slotsOf(resources[0]!),
      wraps,
      wrapper: wraps ? { id: crypto.randomUUID() } : undefined,
      inside: [...actor.inside],
      ttl: 60_000,
      why: "",
      destination: { id: "global" },
    };
    actor.wants = { name, resources };
    actor.waiting = { claim };
    await this.attempt(actor);
  }

  /** Returns whether the actor was granted its claim. */
  async attempt(actor: Actor) {
    const { claim, entry } = actor.waiting!;
    const result = await attemptClaim(this.store, claim, { env: this.env, queue: true, entry });
    const cycle = result.granted ? undefined : result.cycle;
    assert.equal(Boolean(cycle), !allCanFinish(this.actors), cycle ? "refused for nothing" : "a deadlock was let in");
    if (cycle) this.checkNaming(cycle, claim);
    if (!result.granted && !cycle) {
      const mutual = (other: Actor) =>
        other !== actor && other.wants?.resources.some((name) => actor.has.some((seat) => seat.resource === name));
      if (
        result.holds.some((hold) =>
          hold.slots > 1 && this.actors.some((other) => mutual(other) && this.has(other, hold))
        )
      ) {
        this.seen.add("a ring with a way out through a slot");
      }
      if (result.holds.length === 0 && actor.has.length > 0) this.seen.add("a holder behind the queue");
      actor.waiting!.entry = result.entry;
      return false;
    }
    actor.wants = actor.waiting = undefined;
    if (!result.granted) return false;
    for (const { resource } of result.holds) {
      const seat = { name: claim.holder.name, resource };
      if (!actor.has.some((old) => old.name === seat.name && old.resource === resource)) actor.has.push(seat);
    }
    actor.holds.push(...result.holds);
    if (claim.wrapper) actor.inside.push(claim.wrapper.id);
    return true;
  }

  has(actor: Actor, hold: Hold) {
    return actor.holds.some(({ id }) => id === hold.id);
  }

  /** Each wait that is named is real, and is for a hold of the next waiter. */
  checkNaming(cycle: Wait[], claim: Claim) {
    const owners = cycle.map(({ hold }) => this.actors.find((actor) => this.has(actor, hold))!);
    assert.equal(owners.at(-1)!.waiting!.claim, claim);
    for (const [index, { waiter, resource, hold }] of cycle.entries()) {
      const { name, resources } = owners.at(index - 1)!.wants!;
      assert.equal(waiter.holder.name, name);
      assert.ok(resources.includes(resource));
      assert.ok(COVERS[resource]!.some((item) => COVERS[hold.resource]!.includes(item)));
      const traits = {
        slots: hold.slots > 1,
        files: resource.startsWith("path:") && resource !== hold.resource,
        wrappers: hold.run,
        several: resources.length > 1,
      };
      for (const [trait, applies] of Object.entries(traits)) {
        if (applies) this.seen.add(`${cycle.length} with ${trait}`);
      }
    }
  }

  async finish(who: number) {
    const actor = this.actors[who]!;
    if (actor.waiting) return;
    await this.store.transact((tx) => actor.holds.forEach((hold) => dropHold(tx, hold)));
    Object.assign(actor, { has: [], inside: [], holds: [] });
  }

  /** Every claim that was let into the queue is served, so the queue's order hides no deadlock either. */
  async drain() {
    while (this.actors.some(({ waiting }) => waiting)) {
      for (const who of this.actors.keys()) await this.finish(who);
      let moved = false;
      for (const actor of this.actors) if (actor.waiting) moved = await this.attempt(actor) || moved;
      assert.ok(moved, "a waiter is stuck");
    }
  }
}

const who = fc.nat(5);
const exclusive = Object.keys(COVERS).filter((name) => name !== "pool" && name !== "A");
const resources = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...exclusive, "A").map((name) => [name]) },
  { weight: 2, arbitrary: fc.constant(["pool"]) },
  { weight: 1, arbitrary: fc.shuffledSubarray(exclusive, { minLength: 2, maxLength: 2 }) },
);
const step = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constant("claim" as const), who, resources, fc.boolean()) },
  { weight: 1, arbitrary: fc.tuple(fc.constant("finish" as const), who) },
);

Deno.test("every claim that would close a cycle of waiters is refused, and no other", async () => {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.array(step, { minLength: 25, maxLength: 35 })),
      (steps) =>
        withStore(async (store, { env }) => {
          const trial = new Trial(store, env, seen);
          for (const [action, ...args] of steps) await Reflect.apply(trial[action], trial, args);
          await trial.drain();
        }),
    ),
    { seed: 5, numRuns: 30, endOnFailure: true },
  );
  const cycles = [2, 3].flatMap((length) =>
    ["files", "several", "slots", "wrappers"].map((it) => `${length} with ${it}`)
  );
  const wanted = [...cycles, "1 with wrappers", "a holder behind the queue", "a ring with a way out through a slot"];
  assert.deepEqual(wanted.filter((each) => !seen.has(each)), []);
});
