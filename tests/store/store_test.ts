import assert from "node:assert/strict";
import { FileLock } from "../../src/platform/file_lock.ts";
import { LocalBackend } from "../../src/store/local_backend.ts";
import { stateDir } from "../../src/platform/state_dir.ts";
import { Store } from "../../src/store/store.ts";
import { type Table, values } from "../../src/store/table.ts";
import { withStore } from "../support/store.ts";

const CELLS: Table<(string | number)[], unknown> = { name: "cell", topic: "threads" };
const cell = (store: Store) => store.read((reader) => reader.get(CELLS, ["a"]));

Deno.test("a transaction that throws writes nothing and spends no number", () =>
  withStore(async (store) => {
    const failing = store.transact((tx) => {
      tx.set(CELLS, ["a"], tx.next("n"));
      throw new Error("no");
    });
    await assert.rejects(failing, /no/);
    assert.equal(await cell(store), undefined);
    assert.equal(await store.read((reader) => reader.counter("n")), 0);
  }));

Deno.test("a counter never gives a number twice, even if nothing else is written", () =>
  withStore(async (store) => {
    for (const expected of [1, 2]) assert.equal(await store.transact((tx) => tx.next("n")), expected);
  }));

Deno.test("a transaction reads its own writes and deletions", () =>
  withStore((store) =>
    store.transact(async (tx) => {
      tx.set(CELLS, ["a"], 1);
      assert.equal(await tx.get(CELLS, ["a"]), 1);
      tx.delete(CELLS, ["a"]);
      assert.equal(await tx.get(CELLS, ["a"]), undefined);
    })
  ));

Deno.test("simultaneous transactions lose no update, even without the writers' lock", () =>
  withStore(async (store, world) => {
    const backend = new LocalBackend(world.dir);
    await cell(store);
    await backend.open();
    backend.takeTurn = () => Promise.resolve(() => {});
    const lockless = new Store(backend, { deadlineMs: 60_000 });
    const writers = [store, world.open(), lockless].flatMap((writer) => Array<Store>(8).fill(writer));
    await Promise.all(
      writers.map((writer) =>
        writer.transact(async (tx) => tx.set(CELLS, ["a"], Number(await tx.get(CELLS, ["a"]) ?? 0) + 1))
      ),
    );
    lockless.close();
    assert.equal(await cell(store), 24);
  }));

Deno.test("ranges include their start, exclude their end, and stay in their table", () =>
  withStore(async (store) => {
    await store.transact((tx) => {
      for (const n of [10, 2, 1]) tx.set(CELLS, ["a", n], n);
      tx.set(CELLS, ["b", 1], "b");
      tx.set({ name: "cells" }, ["a", 1], "other");
    });
    const list = (range: object) => store.read((reader) => values(reader, CELLS, range));
    assert.deepEqual(await list({}), [1, 2, 10, "b"]);
    assert.deepEqual(await list({ prefix: ["a"], reverse: true, limit: 2 }), [10, 2]);
    assert.deepEqual(await list({ start: ["a", 2], end: ["a", 10] }), [2]);
    assert.deepEqual(await list({ prefix: ["a"], start: ["a", 2] }), [2, 10]);
    assert.deepEqual(await list({ limit: 0 }), []);
  }));

Deno.test("a writer behind a held lock gives up, and its change never lands later", () =>
  withStore(async (store, world) => {
    await cell(store);
    const lock = new FileLock(`${world.dir}/store.lock`);
    const release = (await lock.acquire(Infinity))!;
    const hasty = world.open({ deadlineMs: 100 });
    await assert.rejects(hasty.transact((tx) => tx.set(CELLS, ["a"], 1)), { code: "store_busy" });
    assert.equal(await cell(store), undefined, "readers are not held up");
    release();
    lock.close();
    assert.equal(await store.transact((tx) => tx.get(CELLS, ["a"])), undefined);
  }));

Deno.test("an abort ends the wait for the writers' lock, and the change never lands later", () =>
  withStore(async (store, world) => {
    await cell(store);
    const lock = new FileLock(`${world.dir}/store.lock`);
    const release = (await lock.acquire(Infinity))!;
    const cancel = new AbortController();
    const writing = store.withSignal(cancel.signal).transact((tx) => tx.set(CELLS, ["a"], 1));
    cancel.abort(new Error("called off"));
    await assert.rejects(writing, /called off/);
    await assert.rejects(cell(store.withSignal(cancel.signal).withSignal(new AbortController().signal)), /called off/);
    release();
    lock.close();
    assert.equal(await store.transact((tx) => tx.get(CELLS, ["a"])), undefined);
  }));

Deno.test("an abort during the work stops the commit, and one during the commit does not hide it", () =>
  withStore(async (store, world) => {
    const early = new AbortController();
    const stopped = store.withSignal(early.signal).transact((tx) => {
      tx.set(CELLS, ["a"], 1);
      early.abort(new Error("called off"));
    });
    await assert.rejects(stopped, /called off/);
    assert.equal(await store.transact((tx) => tx.get(CELLS, ["a"])), undefined);

    const late = new AbortController();
    const backend = new LocalBackend(world.dir);
    const database = await backend.open();
    const { commit } = database;
    database.commit = (...args) => (late.abort(), commit(...args));
    const other = new Store(backend);
    await other.withSignal(late.signal).transact((tx) => tx.set(CELLS, ["a"], 2));
    other.close();
    assert.equal(await cell(store), 2);
  }));

Deno.test("a value that is too large is refused with the rest of its transaction", () =>
  withStore(async (store) => {
    const writing = store.transact((tx) => {
      tx.set(CELLS, ["a"], 1);
      tx.set(CELLS, ["b"], "x".repeat(70_000));
    });
    await assert.rejects(writing, { code: "too_large" });
    assert.equal(await cell(store), undefined);
  }));

Deno.test("a store that was removed while in use acknowledges nothing", () =>
  withStore(async (store, world) => {
    await cell(store);
    await Deno.remove(world.dir, { recursive: true });
    await assert.rejects(store.transact((tx) => tx.set(CELLS, ["a"], 1)), { code: "store_removed" });
  }));

Deno.test("a commit rings the doorbell for other handles", () =>
  withStore(async (store, world) => {
    const rung = Promise.withResolvers<void>();
    const stop = new LocalBackend(world.dir).watch("threads", rung.resolve)!;
    await store.transact((tx) => tx.set(CELLS, ["a"], 1));
    await rung.promise;
    stop();
  }));

Deno.test("the state directory is MUXBUS_HOME, else BERMUDA_STATE_DIR, else in HOME", () => {
  assert.equal(stateDir({ MUXBUS_HOME: "/a//", BERMUDA_STATE_DIR: "/b" }), "/a");
  assert.equal(stateDir({ MUXBUS_HOME: "", BERMUDA_STATE_DIR: "~/b", HOME: "/h" }), "/h/b");
  assert.equal(stateDir({ HOME: "/h", XDG_STATE_HOME: "/x" }), "/h/.muxbus");
  assert.equal(stateDir({ MUXBUS_HOME: "a" }), `${Deno.cwd()}/a`);
  assert.throws(() => stateDir({}), { code: "no_home" });
});
