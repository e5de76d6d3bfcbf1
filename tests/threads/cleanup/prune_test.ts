import assert from "node:assert/strict";
import { DAY } from "../../../src/platform/duration.ts";
import type { Store } from "../../../src/store/store.ts";
import { saveAsk } from "../../../src/threads/asks/asks.ts";
import { findThread, requireThread, threadsActiveSince } from "../../../src/threads/catalog.ts";
import { readAfter } from "../../../src/threads/reading/cursors.ts";
import { closeThread, createThread } from "../../../src/threads/lifecycle.ts";
import { KINDS } from "../../../src/threads/message.ts";
import { appendMessage } from "../../../src/threads/messages.ts";
import { type LiveLease, pruneThreads } from "../../../src/threads/cleanup/prune.ts";
import { messageCount } from "../../../src/threads/thread.ts";
import { DEFAULT_BOUNDS, readWindow } from "../../../src/threads/reading/window.ts";
import { watched } from "../../archive/rig.ts";
import { withStore } from "../../support/store.ts";
import { ADA, fill } from "../history.ts";

function prune(store: Store, { leases = [] as LiveLease[], ...options } = {}) {
  const liveLeases = () => Promise.resolve(leases);
  return pruneThreads(store, { before: store.now() - DAY, dryRun: false, liveLeases, ...options });
}

/** The size of `global` by its record, its window, its unread count and its keys, which must all agree. */
function sizes(store: Store) {
  return store.read(async (reader) => {
    const thread = await requireThread(reader, "global");
    const { recent, older } = await readWindow(reader, [thread], [...KINDS], DEFAULT_BOUNDS);
    const { messages, more } = await readAfter(reader, [{ thread, cursor: {} }], [...KINDS], 1);
    const keys = await reader.list({ name: "message" });
    return [...new Set([messageCount(thread), recent + older, messages.length + more, keys.length])];
  });
}

Deno.test("pruning keeps a live claim and an open ask from amid old messages, with true counts at each commit", () =>
  withStore(async (store, world) => {
    await fill(store, "global", 900, "claim");
    await fill(store, "global", 2, "ask");
    await store.transact(async (tx) => {
      const message = appendMessage(tx, await requireThread(tx, "global"), { kind: "ask", by: ADA, body: "open" });
      saveAsk(tx, { message, notified: [] });
    });
    await fill(store, "global", 2, "ask");
    world.advance(2 * DAY);
    await fill(store, "global", 3, "claim");
    const leases = [7, 650].map((token) => ({ token, resource: "db", holder: ADA, thread: "global", claimedAt: 0 }));
    const expected = { messages: 902, kept: 3, answers: 0, threads: 0 };
    assert.deepEqual(await prune(store, { leases, dryRun: true }), expected);
    assert.deepEqual(await sizes(store), [908]);
    const checked = watched(store, async () => assert.equal((await sizes(store)).length, 1));
    assert.deepEqual(await prune(checked, { leases }), expected);
    assert.deepEqual(await sizes(store), [6]);
    const left = await store.read((reader) => reader.list({ name: "message" }));
    assert.deepEqual(left.map(({ value }) => value.body), ["open", "m7", "m650", "m1", "m2", "m3"]);
    assert.equal((await prune(store)).messages, 2);
    await fill(store, "global", 1, "claim");
    assert.deepEqual(await sizes(store), [5]);
  }));

Deno.test("a closed thread goes with its last message, and the closed threads' total follows", () =>
  withStore(async (store, world) => {
    for (const id of ["spent", "mixed", "open"]) {
      await store.transact((tx) => createThread(tx, id, ""));
      await fill(store, id, 4);
    }
    world.advance(2 * DAY);
    await fill(store, "mixed", 1);
    for (const id of ["spent", "mixed"]) await store.transact((tx) => closeThread(tx, id, []));
    assert.deepEqual(await prune(store, { thread: "mixed" }), { messages: 4, kept: 0, answers: 0, threads: 0 });
    assert.deepEqual(await prune(store), { messages: 8, kept: 0, answers: 0, threads: 1 });
    await store.read(async (reader) => {
      assert.equal(await findThread(reader, "spent"), undefined);
      assert.equal(messageCount(await requireThread(reader, "open")), 0);
      assert.equal((await threadsActiveSince(reader, world.now + 1, [...KINDS])).elsewhere, 1);
    });
  }));
