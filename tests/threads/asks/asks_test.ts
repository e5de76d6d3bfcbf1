import assert from "node:assert/strict";
import { type Ask, askerIsWaiting } from "../../../src/threads/asks/asks.ts";

Deno.test("an asker counts as waiting through the last moments of its wait, but not for ever", () => {
  const ask = { parked: { until: 1000 } } as Ask;
  assert.deepEqual([999, 1500, 61_000].map((now) => askerIsWaiting(ask, now, {})), [true, true, false]);
  assert.equal(askerIsWaiting({ ...ask, parked: undefined }, 999, {}), false);
});
