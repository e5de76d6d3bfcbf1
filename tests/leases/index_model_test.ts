import assert from "node:assert/strict";
import * as fc from "fast-check";
import { attemptClaim } from "../../src/leases/acquire.ts";
import { findDeadlock } from "../../src/leases/deadlock.ts";
import type { Claim } from "../../src/leases/grant.ts";
import { FEW_CLAIMS, HOLDS } from "../../src/leases/hold_index.ts";
import type { Leases, QueueEntry } from "../../src/leases/lease.ts";
import { dropQueueEntry, readLeases } from "../../src/leases/lease_store.ts";
import { readLeasesNear } from "../../src/leases/nearby.ts";
import { type Obstacle, obstacleOf, stillStanding } from "../../src/leases/obstacle.ts";
import { findConflicts } from "../../src/leases/paths/guard.ts";
import { release } from "../../src/leases/release.ts";
import { parseResource } from "../../src/leases/resource.ts";
import { decideClaim } from "../../src/leases/rules.ts";
import type { Store } from "../../src/store/store.ts";
import { withFiles } from "../support/files.ts";
import { withStore, type World } from "../support/store.ts";
import { claimMany, claimOf, holdAsBefore, observed } from "./rig.ts";

const FILES = {
  "src/auth/login.ts": "",
  "src2/a.ts": "",
  "lib/a.ts": "",
  "app/[id]/page.tsx": "",
  "trees/x/.git": "gitdir: /repo/.git/worktrees/x\n",
  "trees/x/a.ts": "",
};
const GLOBS = [
  ...["src", "src/auth/login.ts", "short/new.ts", "src/**/*.md", "src2", "SRC", "lib/a.ts", "lib/{to-auth,b}/*.ts"],
  ...["app/[id]", "app/*/page.tsx", "trees", "trees/x/a.ts", "trees/x", "*/a.ts"],
];
const EDITED = ["short/login.ts", "src/auth/new.ts", "src", "src2/a.ts", "app/[id]/page.tsx", "trees/x/a.ts"];

/** Compares what is decided from the index with what the rules decide from every lease and the disk. */
class Trial {
  readonly waiters = new Map<string, { claim: Claim; entry: QueueEntry; obstacle?: Obstacle }>();

  constructor(readonly store: Store, readonly world: World, readonly root: string, readonly seen: Set<string>) {}

  all(): Promise<Leases> {
    return this.store.read((reader) => readLeases(reader, this.world.env));
  }

  resource(text: string) {
    return GLOBS.includes(text) ? parseResource(`path:${text}`, { env: {}, cwd: this.root }) : text;
  }

  async claim(name: string, texts: string[], slots: number, ttl: number) {
    const { claim, entry } = this.waiters.get(name) ??
      { claim: claimOf(name, [...new Set(texts.map((text) => this.resource(text)))], { slots, ttl }) };
    const all = await this.all();
    const expected = decideClaim(all, claim, entry?.ticket);
    const result = await attemptClaim(this.store, claim, { env: this.world.env, queue: true, entry });
    this.waiters.delete(name);
    if (result.granted) return assert.ok(expected.granted, "a lease was missed");
    const { entry: queued, cycle, ...refusal } = result;
    assert.deepEqual([refusal, cycle], [expected, findDeadlock(all, claim, entry?.ticket)]);
    this.seen.add(cycle ? "a cycle" : refusal.holds.length > 0 ? "held" : "behind the queue");
    if (refusal.holds.some(({ why }) => why === "earlier release")) this.seen.add("held by an earlier release");
    if (queued) this.waiters.set(name, { claim, entry: queued });
  }

  async release(name: string) {
    const waiter = this.waiters.get(name);
    this.waiters.delete(name);
    if (waiter) return await this.store.transact((tx) => dropQueueEntry(tx, waiter.entry));
    const hold = (await this.all()).holds.find(({ holder }) => holder.name === name);
    if (hold) await release(this.store, claimOf(name, [hold.resource]), this.world.env);
  }

  async claimAsBefore(name: string, text: string) {
    const decision = decideClaim(await this.all(), claimOf(name, [this.resource(text)]));
    if (!decision.granted || decision.steps[0]!.action !== "grant") return;
    await holdAsBefore(this.store, name, this.resource(text), { why: "earlier release" });
  }

  async releaseAsBefore(name: string) {
    const hold = (await this.all()).holds.find(({ holder }) => holder.name === name);
    if (hold) await this.store.transact((tx) => tx.delete(HOLDS, [hold.id]));
  }

  advance() {
    this.world.advance(1000);
  }

  /** `bells` have rung since the last comparison. They are absent after a step that rings no resource's bell. */
  async compare(bells: Set<string> | undefined) {
    const { store, world: { env }, root } = this;
    const all = await this.all();
    await store.read(async (reader) => {
      for (const waiter of this.waiters.values()) {
        const { claim, entry, obstacle } = waiter;
        const decision = decideClaim(await readLeasesNear(reader, claim.resources, env), claim, entry.ticket);
        assert.equal(decision.granted, decideClaim(all, claim, entry.ticket).granted);
        const standing = obstacle && await stillStanding(reader, obstacle, env);
        if (obstacle && decision.granted) {
          assert.ok(!standing, "a waiter would sleep through its turn");
          assert.ok(!bells || bells.has(obstacle.bell), "a waiter was not woken");
          this.seen.add("woken");
        }
        const terms = { slots: claim.slots, lastTicket: reader.counter("ticket") };
        waiter.obstacle = decision.granted ? undefined : standing ?? obstacleOf(decision, terms);
      }
      const path = EDITED[reader.commits % EDITED.length]!;
      const find = (everyClaim: boolean) =>
        findConflicts(reader, env, { holders: [], inside: [] }, [path], { cwd: root, everyClaim });
      assert.deepEqual(await find(false), await find(true));
    });
  }
}

const name = fc.constantFrom("ada", "bob", "cy", "di", "ed");
const text = fc.constantFrom(...GLOBS, "gpu", "GPU", "port");
const texts = fc.array(text, { minLength: 1, maxLength: 2 });
const step = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.tuple(fc.constant("claim" as const), name, texts, fc.constantFrom(1, 1, 2), fc.constantFrom(0, 1000)),
  },
  { weight: 3, arbitrary: fc.tuple(fc.constant("release" as const), name) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("claimAsBefore" as const), name, text) },
  { weight: 1, arbitrary: fc.tuple(fc.constant("releaseAsBefore" as const), name) },
  { weight: 1, arbitrary: fc.tuple(fc.constant("advance" as const)) },
);

const CYCLE = [["ada", "src"], ["bob", "gpu"], ["ada", "GPU"], ["bob", "short/new.ts"]]
  .map(([who, what]): ["claim", string, string[], number, number] => ["claim", who!, [what!], 1, 0]);

Deno.test("in any history, the index decides as all the leases would, and wakes each waiter whose turn it is", () =>
  withFiles(FILES, async (root) => {
    Deno.symlinkSync("src/auth", `${root}/short`);
    Deno.symlinkSync("../src/auth", `${root}/lib/to-auth`);
    const seen = new Set<string>();
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), (steps) =>
        withStore(async (store, world) => {
          await claimMany(store, world.env, "/elsewhere", FEW_CLAIMS + 1);
          const trial = new Trial(store, world, root, seen);
          for (const [action, ...args] of steps) {
            const { bells, locked } = await observed(root, async () => await Reflect.apply(trial[action], trial, args));
            assert.deepEqual(locked, []);
            await trial.compare(action === "claim" || action === "release" ? bells : undefined);
          }
        })),
      { seed: 5, numRuns: 5, examples: [[CYCLE]], endOnFailure: true },
    );
    assert.equal([...seen].sort().join(), "a cycle,behind the queue,held,held by an earlier release,woken");
  }));
