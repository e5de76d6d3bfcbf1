import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { LocalBackend } from "../../src/store/local_backend.ts";
import { withFiles } from "../support/files.ts";

Deno.test("a first turn does not bring back a state directory that was removed since the store was opened", () =>
  withFiles({}, async (home) => {
    const [directory, backends] = [`${home}/state`, [0, 1].map(() => new LocalBackend(`${home}/state`))];
    try {
      // The first makes the store, so the second opens it without taking a turn.
      for (const backend of backends) await backend.open();
      await Deno.remove(directory, { recursive: true });
      await assert.rejects(backends[1]!.takeTurn(1000), Deno.errors.NotFound);
      assert.equal(existsSync(directory), false);
    } finally {
      for (const backend of backends) backend.close();
    }
  }));
