import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DAY, SECOND } from "../../../src/platform/duration.ts";
import type { Store } from "../../../src/store/store.ts";
import { requireThread } from "../../../src/threads/catalog.ts";
import { readAfter, readCursor, saveCursor } from "../../../src/threads/reading/cursors.ts";
import { createThread, removeThread } from "../../../src/threads/lifecycle.ts";
import { KINDS } from "../../../src/threads/message.ts";
import { pruneThreads } from "../../../src/threads/cleanup/prune.ts";
import { sweepTrash } from "../../../src/threads/cleanup/trash.ts";
import { withStore } from "../../support/store.ts";
import { fill } from "../../threads/history.ts";
import { bermudaLog, exported, imported, recordsOf, watched } from "../rig.ts";

const bodies = async (store: Store) => recordsOf(await exported(store), "message").map(({ body }) => body);
const storedMessages = async (store: Store) => (await store.read((reader) => reader.list({ name: "message" }))).length;
const longLog = (now: number, count: number) =>
  bermudaLog(Array.from({ length: count }, (_, n) => [n + 1, now - DAY + n * SECOND, `old${n}`]));

Deno.test("overlapping bermuda logs give each message once, and identical ones all survive", async () => {
  const entry = fc.tuple(
    fc.nat(1),
    fc.constantFrom("a", "b"),
    fc.constantFrom(...KINDS),
    fc.constantFrom("global", "x"),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(entry, { minLength: 1, maxLength: 12 }),
      fc.array(fc.tuple(fc.nat(11), fc.nat(12)), { maxLength: 4 }),
      (entries, cuts) =>
        withStore(async (store, { now }) => {
          let at = now - DAY;
          const all = entries.map(([gap, body, Kind, Thread], n) =>
            [n + 1, at += gap * SECOND, body, { Kind, Thread }] as [number, number, string, object]
          );
          for (const [from, to] of cuts) await imported(store, bermudaLog(all.slice(from, to)));
          await imported(store, bermudaLog(all));
          const text = await exported(store);
          const messages = recordsOf(text, "message");
          assert.deepEqual(messages.map((m) => m.bermudaSeq).sort((a, b) => a - b), all.map(([seq]) => seq));
          assert.equal(new Set(messages.map((m) => m.seq)).size, all.length);
          assert.deepEqual((await imported(store, bermudaLog(all))).added, {});
          assert.deepEqual((await imported(store, text)).added, {});
          assert.equal(await exported(store), text);
        }),
    ),
    { seed: 6, numRuns: 20 },
  );
});

Deno.test("an import that is interrupted at any commit is completed by the next, and leaks nothing", async () => {
  for (const inUse of [false, true]) {
    for (let stop = 1, interrupted = true; interrupted; stop++) {
      await withStore(async (store, { now }) => {
        if (inUse) await fill(store, "global", 2);
        const log = longLog(now, 1000);
        const failing = watched(store, (count) => count === stop && assert.fail("interrupted"));
        interrupted = await imported(failing, log).then(() => false, (error) => /interrupted/.test(error.message));
        await imported(store, log);
        const expected = [...Array.from({ length: 1000 }, (_, n) => `old${n}`), ...inUse ? ["m1", "m2"] : []];
        assert.deepEqual(await bodies(store), expected);
        assert.equal(await storedMessages(store), expected.length);
        assert.ok(interrupted || stop > 5);
      });
    }
  }
});

Deno.test("what is posted during an import is kept, and a reader keeps its place", () =>
  withStore(async (store, world) => {
    const unread = () =>
      store.transact(async (tx) => {
        const thread = await requireThread(tx, "global");
        const read = await readAfter(tx, [{ thread, cursor: await readCursor(tx, "bob", thread) }], ["note"], 200);
        await saveCursor(tx, "bob", read.bookmarks[0]!);
        return read.messages.length + read.more;
      });
    await fill(store, "global", 3);
    assert.equal(await unread(), 3);
    let posts = 0;
    const busy = watched(store, () => (posts++, world.advance(1), fill(store, "global", 1)));
    await imported(busy, longLog(world.now, 2000));
    const messages = recordsOf(await exported(store), "message");
    assert.equal(new Set(messages.map(({ seq }) => seq)).size, 2003 + posts);
    assert.deepEqual([messages[1999].body, messages[2000].body], ["old1999", "m1"]);
    assert.deepEqual([await unread(), await unread()], [posts, 0]);
  }));

Deno.test("removing a thread that was imported into frees its messages", () =>
  withStore(async (store, { now }) => {
    await store.transact((tx) => createThread(tx, "x", ""));
    await fill(store, "x", 2);
    await imported(store, bermudaLog([[1, now - DAY, "old", { Thread: "x" }]]));
    assert.equal(await store.transact((tx) => removeThread(tx, "x", { force: true, leases: [] })), 3);
    await sweepTrash(store, Infinity);
    assert.equal(await storedMessages(store), 0);
  }));

Deno.test("an export leaves out what is posted meanwhile, and starts again if it is pruned meanwhile", () =>
  withStore(async (store, world) => {
    const during = (disturb: () => Promise<unknown>) => {
      let reads = 0;
      const read = async (work) => (++reads === 2 && await disturb(), await store.read(work));
      return exported(Object.assign(watched(store, () => {}), { read }));
    };
    await fill(store, "global", 1200);
    world.advance(DAY);
    const before = await exported(store);
    assert.equal(await during(() => fill(store, "global", 5)), before);
    const prune = { before: world.now, dryRun: false, liveLeases: () => Promise.resolve([]) };
    assert.equal(recordsOf(await during(() => pruneThreads(store, prune)), "message").length, 5);
  }));
