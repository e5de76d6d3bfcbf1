import assert from "node:assert/strict";
import { claimLeases } from "../../../src/ops/leases/claim.ts";
import { guardFiles } from "../../../src/ops/leases/guard.ts";
import { releaseLeases } from "../../../src/ops/leases/release.ts";
import { leaseStatus } from "../../../src/ops/leases/status.ts";
import { withStore } from "../../support/store.ts";
import { until } from "../../support/until.ts";
import { contextFor } from "../remote_caller.ts";

const resources = ["browser"];

Deno.test("a cancelled claim leaves the queue, and is not granted by a release at the same moment", () =>
  withStore(async (store, world) => {
    const [ada, cancel] = [contextFor(store, world), new AbortController()];
    await claimLeases(ada, { resources, as: "ada" });
    const bob = contextFor(store, world, { signal: cancel.signal });
    const waiting = claimLeases(bob, { resources, as: "bob", wait: 600_000 });
    const entry = await until(async () => (await leaseStatus(ada)).queue[0], "bob's entry");
    assert.equal(entry.waiter, undefined, "this process was taken for the waiter");
    const releasing = releaseLeases(ada, { resources, as: "ada" });
    cancel.abort(new Error("hung up"));
    await assert.rejects(waiting, /hung up/);
    await releasing;
    assert.deepEqual(await leaseStatus(ada), { holds: [], queue: [] });
    assert.match(bob.warnings.join("\n"), /^waiting up to 10m: browser is held by ada/);
  }));

Deno.test("a caller that has gone before its claim is tried gets no lease", () =>
  withStore(async (store, world) => {
    const context = contextFor(store, world, { signal: AbortSignal.abort(new Error("hung up")) });
    await assert.rejects(claimLeases(context, { resources, as: "ada", wait: 1000 }), /hung up/);
    assert.deepEqual((await leaseStatus(context)).holds, []);
  }));

Deno.test("a queue entry belongs to the caller's process, and ends with it", () =>
  withStore(async (store, world) => {
    const [ada, cancel] = [contextFor(store, world), new AbortController()];
    const child = new Deno.Command("cat", { stdin: "piped", stdout: "null" }).spawn();
    await claimLeases(ada, { resources, as: "ada" });
    const bob = contextFor(store, world, { pid: child.pid, signal: cancel.signal });
    const waiting = claimLeases(bob, { resources, as: "bob", wait: 600_000 });
    const entry = await until(async () => (await leaseStatus(ada)).queue[0], "bob's entry");
    await child.stdin.close();
    await child.status;
    const { queue } = await leaseStatus(ada);
    cancel.abort(new Error("done"));
    await assert.rejects(waiting, /done/);
    assert.deepEqual([entry.waiter?.pid, queue], [child.pid, []]);
  }));

Deno.test("a claim that does not wait leaves the caller's signal alone, so Ctrl-C keeps its default action", () =>
  withStore(async (store, world) => {
    const context = contextFor(store, world, {
      get signal(): AbortSignal {
        throw new Error("the signal was read");
      },
    });
    assert.equal((await claimLeases(context, { resources, as: "ada" })).length, 1);
  }));

Deno.test("relative paths start at the caller's directory, and are refused if it has none", () =>
  withStore(async (store, world) => {
    const cwd = Deno.realPathSync(world.env.HOME!);
    const [there, nowhere] = [contextFor(store, world, { cwd }), contextFor(store, world)];
    const [hold] = await claimLeases(there, { resources: ["path:src/**"], as: "ada" });
    assert.equal(hold!.resource, `path:${cwd}/src/**`);
    const { conflicts } = await guardFiles(there, { paths: ["src/a.ts"], as: "bob" });
    assert.deepEqual(conflicts.map(({ path }) => path), [`${cwd}/src/a.ts`]);
    const refusal = { code: "no_directory", message: /working directory is not known/ };
    await assert.rejects(claimLeases(nowhere, { resources: ["path:src/**"], as: "ada" }), refusal);
    await assert.rejects(guardFiles(nowhere, { paths: ["src/a.ts"], as: "bob" }), refusal);
    await assert.rejects(claimLeases(nowhere, { resources: ["path:~/src"], as: "ada" }), { code: "bad_path" });
    assert.equal((await releaseLeases(nowhere, { resources: [hold!.resource], as: "ada" })).length, 1);
  }));

Deno.test("a claim of no resource, or of too many, is refused", () =>
  withStore(async (store, world) => {
    const claim = (resources: string[]) => claimLeases(contextFor(store, world), { resources, as: "ada" });
    await assert.rejects(claim([]), { code: "no_resource" });
    await assert.rejects(claim(Array.from({ length: 33 }, (_, n) => `r${n}`)), { code: "too_large" });
  }));
