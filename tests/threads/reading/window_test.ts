import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DAY, HOUR } from "../../../src/platform/duration.ts";
import { openThreads, requireThread } from "../../../src/threads/catalog.ts";
import { createThread, removeThread } from "../../../src/threads/lifecycle.ts";
import { KINDS, type Message } from "../../../src/threads/message.ts";
import { appendMessage } from "../../../src/threads/messages.ts";
import { sweepTrash } from "../../../src/threads/cleanup/trash.ts";
import { clampBounds, DEFAULT_BOUNDS, readWindow, windowNotice } from "../../../src/threads/reading/window.ts";
import { withStore } from "../../support/store.ts";
import { ADA, fill } from "../history.ts";

Deno.test("the window and its counts agree with filtering the whole log", async () => {
  const write = fc.record({
    id: fc.constantFrom("global", "other"),
    kind: fc.constantFrom(...KINDS),
    step: fc.constantFrom(0, 0, 1, HOUR, HOUR, -HOUR),
  });
  const read = fc.record({
    ids: fc.subarray(["global", "other"]),
    kinds: fc.subarray([...KINDS], { minLength: 1 }),
    hours: fc.integer({ min: 1, max: 6 }),
    limit: fc.integer({ min: 1, max: 8 }),
  });
  const property = fc.asyncProperty(
    fc.array(write, { maxLength: 30, size: "max" }),
    fc.array(read, { minLength: 8 }),
    (writes, reads) =>
      withStore(async (store, world) => {
        await store.transact((tx) => createThread(tx, "other", ""));
        const log: Message[] = [];
        for (const { id, kind, step } of writes) {
          world.advance(step);
          log.push(
            await store.transact(async (tx) =>
              appendMessage(tx, await requireThread(tx, id), { kind, by: ADA, body: "x" })
            ),
          );
        }
        for (const { ids, kinds, hours, limit } of reads) {
          const since = hours * HOUR;
          const window = await store.read(async (reader) =>
            readWindow(reader, (await openThreads(reader)).filter(({ id }) => ids.includes(id)), kinds, {
              since,
              limit,
            })
          );
          const wanted = log.filter((message) => ids.includes(message.thread) && kinds.includes(message.kind));
          const recent = wanted.filter((message) => message.at >= world.now - since).sort((a, b) => a.at - b.at);
          assert.deepEqual(window, {
            messages: recent.slice(-limit),
            recent: recent.length,
            older: wanted.length - recent.length,
          });
        }
      }),
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

Deno.test("a message posted during a read does not make recent ones count as old", () =>
  withStore(async (store) => {
    await fill(store, "global", 1);
    const thread = await store.read((reader) => requireThread(reader, "global"));
    await fill(store, "global", 1);
    const window = await store.read((reader) => readWindow(reader, [thread], ["note"], { since: DAY, limit: 1 }));
    assert.deepEqual([window.recent, window.older], [1, 0]);
  }));

Deno.test("bounds of zero or less mean the default, and only those past the ceiling get a notice", () => {
  assert.deepEqual(clampBounds({ since: -1, limit: 0 }), { bounds: { since: DAY, limit: 50 } });
  assert.deepEqual(clampBounds({ since: 7 * DAY, limit: 200 }), { bounds: { since: 7 * DAY, limit: 200 } });
  const { bounds, notice } = clampBounds({ since: 8 * DAY, limit: 201 });
  assert.deepEqual(bounds, { since: 7 * DAY, limit: 200 });
  assert.match(notice!, /--limit 201 and --since 8d/);
});

Deno.test("a window has a notice exactly when it leaves something out", () => {
  const notice = (shown: number, recent: number, older: number) =>
    windowNotice({ messages: Array(shown), recent, older }, DEFAULT_BOUNDS);
  assert.equal(notice(50, 50, 0), undefined);
  assert.match(notice(50, 51, 0)!, /^showing the last 50 of 51 messages in the last 24h;/);
  assert.match(notice(0, 0, 3)!, /3 older than that left out/);
});

Deno.test("a removed thread's messages never come back, and a sweep that stops can go on", () =>
  withStore(async (store) => {
    const stored = async () => (await store.read((reader) => reader.list({ name: "message" }))).length;
    await store.transact((tx) => createThread(tx, "web", ""));
    await fill(store, "web", 600);
    assert.equal(await store.transact((tx) => removeThread(tx, "web", { force: true, leases: [] })), 600);
    await store.transact((tx) => createThread(tx, "web", ""));
    await fill(store, "web", 1);
    const window = await store.read(async (reader) =>
      readWindow(reader, await openThreads(reader), ["note"], DEFAULT_BOUNDS)
    );
    assert.deepEqual([window.messages.length, window.recent, window.older], [1, 1, 0]);
    assert.equal(await sweepTrash(store, 1), false);
    assert.equal(await sweepTrash(store, 1), true);
    assert.equal(await stored(), 1);
  }));

Deno.test("a window over many kinds reads little more than it shows", () =>
  withStore(async (store) => {
    await store.transact(async (tx) => {
      for (let count = 0; count < 100; count++) {
        for (const kind of KINDS) appendMessage(tx, await requireThread(tx, "global"), { kind, by: ADA, body: "x" });
      }
    });
    const before = store.keysRead;
    const window = await store.read(async (reader) =>
      readWindow(reader, await openThreads(reader), [...KINDS], DEFAULT_BOUNDS)
    );
    assert.equal(window.messages.length, 50);
    assert.ok(store.keysRead - before < 75, `read ${store.keysRead - before} keys`);
  }));
