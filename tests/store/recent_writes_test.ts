import assert from "node:assert/strict";
import { openStore } from "../../src/store/store.ts";
import { withStore } from "../support/store.ts";

const TABLE = { name: "kept", remembered: true };

Deno.test("a remembered value is read back without the store, until another process commits", () =>
  withStore(async (store, { env }) => {
    const other = openStore(env);
    const read = () => store.read((reader) => reader.get(TABLE, ["a"]));
    try {
      await store.transact((tx) => tx.set(TABLE, ["a"], "ours"));
      const before = store.keysRead;
      assert.equal(await read(), "ours");
      assert.equal(store.keysRead - before, 1, "only the head is read");
      await other.transact((tx) => tx.set(TABLE, ["a"], "theirs"));
      assert.equal(await read(), "theirs");
      await store.transact((tx) => tx.set(TABLE, ["b"], "later"));
      assert.equal(await read(), "theirs");
      await store.transact((tx) => tx.delete(TABLE, ["a"]));
      assert.equal(await read(), undefined);
    } finally {
      other.close();
    }
  }));
