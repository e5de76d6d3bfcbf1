import assert from "node:assert/strict";
import * as fc from "fast-check";
import { endingOf, entryIsLive } from "../../src/leases/ending.ts";
import { type Claimant, distinctLeases, type Hold, type QueueEntry } from "../../src/leases/lease.ts";
import { decideClaim, extendHold } from "../../src/leases/rules.ts";
import { describeElapsed, describeExpiry } from "../../src/leases/wording.ts";

const who = (name: string, pid = "7") => ({ name, job: "", run: "", pid });

function claimant(name: string, more: Partial<Claimant> = {}): Claimant {
  return { holder: who(name), resources: ["browser"], slots: 1, wraps: false, inside: [], ...more };
}

function hold(name: string, more: Partial<Hold> = {}): Hold {
  const terms = { since: 0, claimedAt: 0, ttl: 1000, expiresAt: 1000, token: 1, slots: 1, slot: 1 };
  return { id: 1, resource: "browser", holder: who(name), why: "signup", thread: "global", ...terms, ...more };
}

function entry(name: string, ticket: number, more: Partial<Claimant> = {}): QueueEntry {
  return { ...claimant(name, more), ticket, since: 0, expiresAt: 1000 };
}

function outcome(holds: Hold[], queue: QueueEntry[], asker: Claimant, ticket?: number): string {
  const decision = decideClaim({ holds, queue }, asker, ticket);
  return decision.granted ? decision.steps.map((step) => step.action).join() : "refused";
}

Deno.test("a held resource is refused with its holder, and other names are free", () => {
  const held = hold("ada");
  assert.deepEqual(decideClaim({ holds: [held], queue: [] }, claimant("bob")), {
    granted: false,
    resource: "browser",
    holds: [held],
    ahead: [],
  });
  assert.equal(outcome([held], [], claimant("bob", { resources: ["browser2"] })), "grant");
});

Deno.test("a holder is its name and pid, or its name alone where a pid is missing", () => {
  const asking = (pid: string) => outcome([hold("ada")], [], claimant("ada", { holder: who("ada", pid) }));
  assert.deepEqual(["7", "8", ""].map(asking), ["keep", "refused", "keep"]);
});

Deno.test("a free resource goes to the first in the queue, not to a newcomer", () => {
  const queue = [entry("bob", 1), entry("cy", 2)];
  assert.equal(outcome([], queue, queue[0]!, 1), "grant");
  assert.equal(outcome([], queue, queue[1]!, 2), "refused");
  assert.equal(outcome([], queue, claimant("di")), "refused");
  assert.equal(outcome([], queue, claimant("di", { resources: ["gpu"] })), "grant");
});

Deno.test("a holder does not queue behind those who wait for it", () => {
  const queue = [entry("bob", 1)];
  assert.equal(outcome([hold("ada")], queue, claimant("ada")), "keep");
  assert.equal(outcome([hold("ada")], queue, claimant("ada", { wraps: true })), "nest");
});

Deno.test("a wrapper is a holder of its own, which only its own command re-enters", () => {
  const holds = [hold("ada", { run: { id: "r" } })];
  for (const wraps of [true, false]) {
    assert.equal(outcome(holds, [], claimant("ada", { wraps })), "refused");
    assert.equal(outcome(holds, [], claimant("ada", { wraps, inside: ["other"] })), "refused");
    assert.equal(outcome(holds, [], claimant("bob", { wraps, inside: ["r"] })), "refused");
    assert.equal(outcome(holds, [], claimant("ada", { wraps, inside: ["other", "r"] })), "keep");
  }
});

Deno.test("under one bare claim, wrappers run singly and in order, and show as one hold", () => {
  const [bare, running] = [hold("ada"), hold("ada", { id: 2, run: { id: "r" }, expiresAt: 5000 })];
  const asker = claimant("ada", { wraps: true });
  assert.equal(outcome([bare, running], [], asker), "refused");
  assert.equal(outcome([bare], [entry("ada", 1, { wraps: true })], asker), "refused");
  assert.deepEqual(distinctLeases([running, bare]), [{ ...bare, expiresAt: 5000 }]);
});

Deno.test("a re-claim counts from now, and keeps whatever it does not name", () => {
  const old = hold("ada");
  assert.deepEqual(extendHold(old, {}, 400), { ...old, claimedAt: 400, expiresAt: 1400 });
  assert.deepEqual(extendHold(old, { ttl: 50, why: "checkout" }, 400), {
    ...old,
    why: "checkout",
    claimedAt: 400,
    ttl: 50,
    expiresAt: 450,
  });
  assert.equal(extendHold(old, { ttl: 0 }, 400).expiresAt, undefined);
  assert.equal(extendHold(hold("ada", { ttl: 0, expiresAt: undefined }), {}, 400).expiresAt, undefined);
});

Deno.test("no re-claim shortens a wrapper's lease or makes it permanent", async () => {
  const ttl = fc.option(fc.nat(3000), { nil: undefined });
  await fc.assert(
    fc.property(ttl, fc.nat(999), (ttl, now) => {
      const { expiresAt } = extendHold(hold("ada", { run: { id: "r" } }), { ttl }, now);
      assert.ok(expiresAt !== undefined && expiresAt >= Math.max(1000, now + (ttl ?? 0)));
    }),
    { seed: 1 },
  );
});

Deno.test("of any queue for a free resource, the first waiter alone is granted", async () => {
  const waiter = fc.record({ name: fc.constantFrom("ada", "bob"), wraps: fc.boolean(), on: fc.constantFrom("a", "b") });
  await fc.assert(
    fc.property(fc.array(waiter), (waiters) => {
      const queue = waiters.map(({ name, wraps, on }, n) => entry(name, n, { wraps, resources: [on] }));
      waiters.forEach(({ on }, n) => {
        const first = waiters.findIndex((other) => other.on === on) === n;
        assert.equal(outcome([], queue, queue[n]!, n), first ? "grant" : "refused");
      });
    }),
    { seed: 1 },
  );
});

Deno.test("holds and queue entries end at their expiry and no sooner", async () => {
  assert.equal(await endingOf({ now: 999 }, hold("ada"), {}), undefined);
  assert.deepEqual(await endingOf({ now: 1000 }, hold("ada"), {}), { how: "lapsed", at: 1000 });
  assert.equal(await endingOf({ now: 1e15 }, hold("ada", { expiresAt: undefined }), {}), undefined);
  assert.deepEqual([999, 1000].map((now) => entryIsLive(entry("bob", 1), now, {})), [true, false]);
});

Deno.test("a process of another machine is never taken for dead", async () => {
  const far = { pid: Deno.pid, started: "never", space: "elsewhere" };
  assert.equal(
    await endingOf({ now: 0 }, hold("ada", { run: { id: "r", wrapper: far, command: far } }), {}),
    undefined,
  );
  assert.ok(entryIsLive({ ...entry("bob", 1), waiter: far }, 0, {}));
});

Deno.test("lengths show in whole seconds, and a live lease never has 0s left", () => {
  assert.deepEqual([-5, 0, 300, 999, 1000, 300_000].map(describeElapsed), ["0s", "0s", "0s", "0s", "1s", "5m"]);
  assert.deepEqual([0, 999].map((now) => describeExpiry(hold("ada"), now)), ["in 1s", "in 1s"]);
});

Deno.test("holders that an earlier release gave one slot under two spellings count as two", () => {
  const holds = [hold("ada", { slots: 2 }), hold("bob", { resource: "Browser", slots: 2, token: 2 })];
  assert.equal(outcome(holds, [], claimant("cyd", { slots: 2 })), "refused");
  assert.equal(outcome(holds.slice(1), [], claimant("cyd", { slots: 2 })), "grant");
});
