import assert from "node:assert/strict";
import * as fc from "fast-check";
import { requireThread } from "../../../src/threads/catalog.ts";
import { cursorAtEnd, readAfter, readCursor, saveCursor } from "../../../src/threads/reading/cursors.ts";
import type { Kind } from "../../../src/threads/message.ts";
import { withStore } from "../../support/store.ts";
import { fill } from "../history.ts";

const BOTH: Kind[] = ["note", "event"];

Deno.test("however writes, kinds, limits and the clock mix, a reader gets each message once", async () => {
  const step = fc.record({
    kind: fc.constantFrom(...BOTH),
    count: fc.nat(4),
    clock: fc.constantFrom(0, 1, -5000),
    kinds: fc.subarray(BOTH, { minLength: 1 }),
    limit: fc.integer({ min: 1, max: 4 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 8 }), (steps) =>
      withStore(async (store, world) => {
        const seen: number[] = [];
        const read = (kinds: Kind[], limit: number) =>
          store.transact(async (tx) => {
            const thread = await requireThread(tx, "global");
            const unread = await readAfter(tx, [{ thread, cursor: await readCursor(tx, "bob", thread) }], kinds, limit);
            await saveCursor(tx, "bob", unread.bookmarks[0]!);
            seen.push(...unread.messages.map(({ seq }) => seq));
            return unread.more;
          });
        let total = 0;
        for (const { kind, count, clock, kinds, limit } of steps) {
          world.advance(clock);
          await fill(store, "global", count, kind);
          total += count;
          await read(kinds, limit);
        }
        assert.equal(await read(BOTH, 1), total - seen.length);
        await read(BOTH, 100);
        assert.deepEqual(seen.sort((a, b) => a - b), Array.from({ length: total }, (_, index) => index + 1));
      })),
    { seed: 3, numRuns: 20 },
  );
});

Deno.test("a slower reader under the same name does not move the cursor back", () =>
  withStore(async (store) => {
    await fill(store, "global", 5);
    const thread = await store.read((reader) => requireThread(reader, "global"));
    for (const limit of [4, 2]) {
      const { bookmarks } = await store.read((reader) => readAfter(reader, [{ thread, cursor: {} }], BOTH, limit));
      await store.transact((tx) => saveCursor(tx, "bob", bookmarks[0]!));
    }
    assert.equal((await store.read((reader) => readCursor(reader, "bob", thread))).note?.ordinal, 4);
  }));

Deno.test("the end of a thread as it was read is found behind a burst in the same millisecond", () =>
  withStore(async (store) => {
    await fill(store, "global", 3);
    const thread = await store.read((reader) => requireThread(reader, "global"));
    await fill(store, "global", 100);
    assert.equal((await store.read((reader) => cursorAtEnd(reader, thread, BOTH))).note?.ordinal, 3);
  }));
