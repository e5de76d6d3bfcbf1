import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FREE_ANSWERS, nextReplyCount, type ReplyCount } from "../../src/mentions/pacing.ts";
import { HOUR, MINUTE } from "../../src/platform/duration.ts";

const SEEDED = { seed: 7, numRuns: 200 };
const step = fc.record({ sender: fc.constantFrom("a", "b"), pause: fc.nat(MINUTE) });
const steps = fc.array(step, { minLength: 1, maxLength: 60, size: "max" });

function play(moves: { sender: string; pause: number }[]) {
  let [now, exchange] = [0, undefined as ReplyCount | undefined];
  return moves.map(({ sender, pause }) => {
    exchange = nextReplyCount(exchange, sender, now += pause);
    return { exchange, delay: exchange.dueAt - now };
  });
}

Deno.test("a mention is slowed exactly when the free answers are used up, for at most ten minutes, in order", async () => {
  await fc.assert(
    fc.property(steps, (moves) => {
      let [answers, dueAt] = [0, 0];
      for (const [n, { exchange, delay }] of play(moves).entries()) {
        if (n > 0 && moves[n]!.sender !== moves[n - 1]!.sender) answers++;
        assert.equal(delay > 0, answers >= FREE_ANSWERS);
        assert.ok(delay <= 10 * MINUTE && exchange.dueAt >= dueAt);
        dueAt = exchange.dueAt;
      }
    }),
    SEEDED,
  );
});

Deno.test("a lull of three minutes starts the count again", async () => {
  await fc.assert(
    fc.property(steps, step, (moves, { sender, pause }) => {
      const { exchange } = play(moves).at(-1)!;
      const now = exchange.dueAt + 3 * MINUTE + pause;
      assert.deepEqual(nextReplyCount(exchange, sender, now), { answers: 0, lastSender: sender, dueAt: now });
    }),
    SEEDED,
  );
});

Deno.test("an endless loop gets few turns in an hour, however quickly each side answers", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 2 * MINUTE }), (thinking) => {
      let [turns, exchange] = [0, nextReplyCount(undefined, "a", 0)];
      while (exchange.dueAt < HOUR && turns < 100) {
        exchange = nextReplyCount(exchange, ++turns % 2 ? "b" : "a", exchange.dueAt + thinking);
      }
      assert.ok(turns <= 20, `${turns} turns`);
    }),
    SEEDED,
  );
});
