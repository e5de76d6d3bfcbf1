import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  DAY,
  formatAge,
  formatDuration,
  HOUR,
  MINUTE,
  parseDuration,
  parseSeconds,
  SECOND,
} from "../../src/platform/duration.ts";

const SEEDED = { seed: 1, numRuns: 300 };

Deno.test("durations take Go's syntax, and days and weeks", () => {
  const cases = {
    "90s": 90_000,
    "1h30m": 90 * MINUTE,
    "1.5h": 90 * MINUTE,
    ".5s": 500,
    "7d": 7 * DAY,
    "2w": 14 * DAY,
    " 1H 30M ": 90 * MINUTE,
    "-5m": -5 * MINUTE,
    "+5m": 5 * MINUTE,
    "0": 0,
    "-0s": 0,
    "1ns": 1,
    "1500µs": 2,
  };
  for (const [text, ms] of Object.entries(cases)) assert.equal(parseDuration(text), ms, text);
});

Deno.test("what is not a duration is refused", () => {
  for (const text of ["", "5", "m", "1h30", "1min", "1y", "1e3s", "--5s", "1h-5m", "1,5h", "9999w"]) {
    assert.throws(() => parseDuration(text), { code: "usage" }, text);
  }
});

Deno.test("seconds may be bare, fractional or a duration", () => {
  assert.deepEqual(["600", "0.5", "0", "10m"].map(parseSeconds), [600_000, 500, 0, 600_000]);
});

Deno.test("a duration is the sum of its parts", async () => {
  const units = Object.entries({ ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY });
  const parts = fc.array(fc.tuple(fc.nat(500), fc.constantFrom(...units)), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.property(parts, (parts) => {
      const text = parts.map(([amount, [unit]]) => `${amount}${unit}`).join("");
      assert.equal(parseDuration(text), parts.reduce((sum, [amount, [, ms]]) => sum + amount * ms, 0));
    }),
    SEEDED,
  );
});

Deno.test("a printed duration reads back to within its last unit", async () => {
  const lengths = fc.oneof(
    ...[2 * SECOND, 2 * MINUTE, 3 * DAY, 400 * DAY].map((most) =>
      fc.nat(2 ** 30).map((n) => Math.round(n / 2 ** 30 * most))
    ),
  );
  await fc.assert(
    fc.property(lengths, (ms) => {
      const slack = ms < SECOND ? 0 : ms < 59 * SECOND ? SECOND : ms < 47 * HOUR ? MINUTE : HOUR;
      assert.ok(Math.abs(parseDuration(formatDuration(ms)) - ms) <= slack, formatDuration(ms));
    }),
    SEEDED,
  );
});

Deno.test("lengths print in their largest units, and short ones in milliseconds", () => {
  const lengths = [
    -5,
    0,
    0.2,
    200,
    999,
    999.5,
    45_000,
    59_600,
    20 * MINUTE - 40,
    HOUR,
    90 * MINUTE,
    DAY,
    51 * HOUR,
    7 * DAY,
  ];
  assert.equal(lengths.map(formatDuration).join(" "), "0s 0s 1ms 200ms 999ms 1s 45s 1m 20m 1h 1h30m 24h 2d3h 7d");
});

Deno.test("ages are whole, and round down", () => {
  assert.deepEqual([-5, 59_999, HOUR - 1, DAY - 1, DAY].map(formatAge), ["0s", "59s", "59m", "23h", "1d"]);
});
