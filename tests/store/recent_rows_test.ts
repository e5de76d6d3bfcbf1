import assert from "node:assert/strict";
import * as fc from "fast-check";
import { RecentRows } from "../../src/store/recent_rows.ts";
import { values } from "../../src/store/table.ts";
import { withStore } from "../support/store.ts";

const TABLE = { name: "kept" };
const row = (size: number) => ({ key: ["kept", "a"], value: new Uint8Array(size), versionstamp: "" });

Deno.test("a row is fetched once while only this process commits, and a span until its table is written", async () => {
  const recent = new RecentRows();
  let fetches = 0;
  const read = async (commits: number) => {
    recent.follow(commits);
    const before = fetches;
    await recent.get(commits, ["kept", "a"], () => (fetches++, Promise.resolve(row(1))));
    await recent.list(commits, { prefix: ["kept"] }, () => (fetches += 10, Promise.resolve([row(1)])));
    return fetches - before;
  };
  assert.deepEqual([await read(1), await read(1)], [11, 0]);
  recent.wrote(1, [{ key: ["other", "a"] }]);
  assert.equal(await read(2), 0);
  recent.wrote(2, [row(2)]);
  assert.deepEqual([await read(3), await read(4)], [10, 11]);
  await recent.list(4, { prefix: ["huge"] }, () => Promise.resolve([row(2 ** 22)]));
  assert.equal(await read(4), 11);
});

Deno.test("a fetch that a commit overtakes is not kept", async () => {
  const recent = new RecentRows();
  recent.follow(1);
  const slow = Promise.withResolvers<ReturnType<typeof row>>();
  const reading = recent.get(1, ["kept", "a"], () => slow.promise);
  recent.wrote(1, [row(2)]);
  slow.resolve(row(1));
  await reading;
  assert.deepEqual((await recent.get(2, ["kept", "a"], () => Promise.resolve(row(2))))?.value, row(2).value);
});

Deno.test("a row outlasts any number of writes, to itself and to rows that nobody reads", async () => {
  const recent = new RecentRows();
  recent.follow(0);
  await recent.get(0, ["kept", "a"], () => Promise.resolve(row(1)));
  await recent.get(0, ["kept", "b"], () => Promise.resolve(undefined));
  for (let commits = 0; commits < 100; commits++) {
    recent.wrote(commits, [row(60_000), { ...row(60_000), key: ["journal", commits] }]);
  }
  const notFetched = () => assert.fail("fetched");
  assert.equal((await recent.get(100, ["kept", "a"], notFetched))?.value.length, 60_000);
  assert.equal(await recent.get(100, ["kept", "b"], notFetched), undefined);
});

Deno.test("two handles that take turns each read what was last committed, whatever a reader did to its copy", () =>
  withStore(async (first, world) => {
    const stores = [first, world.open()];
    const model = new Map<string, { n: number }>();
    const step = fc.tuple(fc.constantFrom(0, 0, 0, 1), fc.constantFrom("a", "b", "c"), fc.option(fc.nat()), fc.nat(1));
    for (const [writer, key, n, reader] of await fc.sample(step, { seed: 1, numRuns: 150 })) {
      await stores[writer].transact((tx) => n === null ? tx.delete(TABLE, [key]) : tx.set(TABLE, [key], { n }));
      if (n === null) model.delete(key);
      else model.set(key, { n });
      await stores[reader].read(async (reader) => {
        const [all, a] = [await values(reader, TABLE), await reader.get(TABLE, ["a"])];
        assert.deepEqual([all, a], [[...model.keys()].sort().map((each) => model.get(each)), model.get("a")]);
        for (const value of [...all, a ?? {}]) value.n = -1;
      });
    }
  }));

Deno.test("a read that has seen another process's commit is given no row from before it", () =>
  withStore(async (store, world) => {
    await store.transact((tx) => tx.set(TABLE, ["a"], 1));
    await store.read((reader) => reader.get(TABLE, ["a"]));
    await store.read(async (reader) => {
      await world.open().transact((tx) => ["a", "b"].forEach((key) => tx.set(TABLE, [key], 2)));
      assert.deepEqual([await reader.get(TABLE, ["b"]), await reader.get(TABLE, ["a"])], [2, 2]);
    });
  }));
