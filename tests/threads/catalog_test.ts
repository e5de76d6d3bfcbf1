import assert from "node:assert/strict";
import { Cli } from "../../src/cli/cli.ts";
import log from "../../src/cli/thread/log.ts";
import { DAY } from "../../src/platform/duration.ts";
import type { Store } from "../../src/store/store.ts";
import { closeThread, createThread, removeThread, reopenThread } from "../../src/threads/lifecycle.ts";
import { withStore } from "../support/store.ts";
import { fill } from "./history.ts";

/** Runs `thread log --all`: how many messages it shows, how many it says are older, and how many keys it read. */
async function logAll(store: Store, kind?: string[]) {
  const seen = { shown: 0, older: 0, keys: -store.keysRead };
  const cli = new Cli("muxbus", { HOME: "/nonexistent" });
  Object.defineProperty(cli, "store", { value: store });
  cli.json = (messages) => void (seen.shown = (messages as unknown[]).length);
  cli.notice = (text) => void (seen.older = Number(/(\d+) older/.exec(text)?.[1]));
  await log.run(cli, { all: true, json: true, kind } as never, [], []);
  return { ...seen, keys: seen.keys + store.keysRead };
}

async function closedThread(store: Store, id: string): Promise<void> {
  await store.transact((tx) => createThread(tx, id, ""));
  await fill(store, id, 2);
  await fill(store, id, 1, "event");
  await store.transact((tx) => closeThread(tx, id, []));
}

Deno.test("log --all counts closed threads rightly through closing twice, reopening and removal", () =>
  withStore(async (store, world) => {
    const counts = (kind?: string[]) => logAll(store, kind).then(({ shown, older }) => [shown, older]);
    for (const id of ["a", "b"]) await closedThread(store, id);
    world.advance(2 * DAY);
    await closedThread(store, "c");
    assert.deepEqual([await counts(), await counts(["event"])], [[3, 6], [1, 2]]);
    await store.transact((tx) => closeThread(tx, "a", []));
    assert.deepEqual(await counts(), [3, 6]);
    await store.transact((tx) => reopenThread(tx, "a"));
    await fill(store, "a", 1);
    assert.deepEqual(await counts(), [4, 6]);
    await store.transact((tx) => closeThread(tx, "a", []));
    assert.deepEqual(await counts(), [4, 6]);
    await store.transact((tx) => removeThread(tx, "b", { force: true, leases: [] }));
    assert.deepEqual(await counts(), [4, 3]);
  }));

Deno.test("log --all reads no more keys however many threads closed before its window", async () => {
  const after = (closed: number) =>
    withStore(async (store, world) => {
      for (let n = 0; n < closed; n++) await closedThread(store, `old-${n}`);
      world.advance(2 * DAY);
      await closedThread(store, "recent");
      return await logAll(store);
    });
  const few = await after(2);
  assert.deepEqual(await after(60), { shown: 3, older: 180, keys: few.keys });
});
