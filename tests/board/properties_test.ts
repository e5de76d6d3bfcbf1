import assert from "node:assert/strict";
import * as fc from "fast-check";
import stringWidth from "fast-string-width";
import { FAILURE_KINDS } from "../../src/agents/registry/failure.ts";
import { decodeKeys } from "../../src/board/keys.ts";
import { render } from "../../src/board/render.ts";
import { KINDS } from "../../src/threads/message.ts";
import { agent, approval, DOWN, ENTER, ESC, herd, hold, message, NOW, TAB, UP, View, who } from "./states.ts";

const AWKWARD = [
  ...["翻訳", "🚀", "👩‍👩‍👧", "🇯🇵", "❤️", "1️⃣", "👍🏽", "e\u0301", "\u0301", "\u200d", "\ud83d", "ｶﾞ", "한", "क्षि"],
  ...["\x1b[2J", "\x1b]0;x\x07", "\x9b", "\r\n", "\t", "\0", "\u202e", "\u2028", " ", "@ada ", "word ".repeat(30)],
];
const text = fc.array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 4 })), {
  maxLength: 6,
}).map((parts) => parts.join(""));
const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 5 });
const messages = few(fc.tuple(text, fc.constantFrom(...KINDS), text))
  .map((all) => all.map((parts, index) => message(index + 1, ...parts)));
const sighting = fc.tuple(text, fc.oneof(fc.constantFrom("blocked", "idle", "ended"), text), text)
  .chain((all) => fc.constantFrom(null, null, ...FAILURE_KINDS).map((failure) => ({ ...agent(...all), failure })));
const holds = few(fc.tuple(text, text, fc.nat(200_000_000), text)).map((all) =>
  all.map((parts, id) => ({ ...hold(...parts), id, token: id }))
);
const options = few(text).map((labels) => labels.map((label, n) => ({ key: String(n + 1), label })));
const entries = few(fc.tuple(text, text))
  .map((all) => all.map(([id, text], seq) => ({ id, text, seq, kind: "started" as const, at: NOW })));
const data = fc.record({
  agents: fc.tuple(few(sighting), fc.nat(20)).map(([odd, more]) => [...odd, ...herd(more)]),
  asks: messages,
  log: fc.record({ thread: fc.constant("global"), messages, earlier: fc.nat(3) }),
  leases: holds.map((holds) => ({
    holds,
    queue: holds.slice(1).map(({ resource, why }, ticket) => {
      const place = { slots: 1, wraps: false, inside: [], since: NOW, expiresAt: NOW + 1 };
      return { ...place, ticket, holder: who(why), resources: [resource] };
    }),
  })),
  screen: fc.record({ agent: fc.constant("w01"), text, menu: fc.record({ options }) }),
  result: fc.record({ agent: fc.constant("w01"), text, notes: few(text) }),
  history: fc.record({ entries, notes: few(text) }),
  status: fc.option(fc.record({ text, failed: fc.boolean() }), { nil: undefined }),
});
const upTo = (max: number) => fc.oneof(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max }));
const size = fc.record({ columns: upTo(200), rows: upTo(60) });
const key = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.constantFrom(..."asmrptT/gG19oodvhHnSx? y\x7f\x17\x15", UP, DOWN, ENTER, ESC, TAB, "\x1b[6~"),
  },
  text,
  text.map((text) => ({ type: "paste" as const, text })),
);
const view = fc.constantFrom("board" as const, "board" as const, "monitor" as const);

function assertWellDrawn({ state, size }: View) {
  const frame = render(state, size);
  assert.equal(frame.length, size.rows);
  for (const line of frame) {
    const parts = line.map(({ text }) => text);
    assert.doesNotMatch(parts.join(""), /[\p{Cc}\u2028\u2029\u202a-\u202e]/u);
    const letters = parts.flatMap((part) =>
      /^[ -~─━]*$/.test(part) ? part : [...SEGMENTER.segment(part)].map((s) => s.segment)
    );
    assert.equal(letters.reduce((sum, letter) => sum + stringWidth(letter), 0), size.columns, JSON.stringify(parts));
  }
}
const SEGMENTER = new Intl.Segmenter();

Deno.test("whatever the text, keys, news and size, the screen is exactly filled and has no control character", () => {
  const step = fc.oneof({ weight: 5, arbitrary: fc.record({ key }) }, fc.record({ data }), fc.record({ size }));
  fc.assert(
    fc.property(view, data, size, fc.array(step, { maxLength: 12 }), (view, data, size, steps) => {
      const board = new View({ ...data, view, selected: data.agents.length % 2 ? "agent w01" : undefined }, size);
      assertWellDrawn(board);
      for (const step of steps) {
        if ("size" in step) board.size = step.size;
        assertWellDrawn("key" in step ? board.press(step.key) : board.change("data" in step ? step.data : {}));
      }
    }),
    { seed: 6, numRuns: 100 },
  );
});

Deno.test("whatever happens to the list between a look and the key, a approves the marked agent or nobody", () => {
  const agents = fc.shuffledSubarray(herd(30).map(({ id }) => agent(id, "blocked")), { minLength: 1 });
  const moves = few(fc.constantFrom(UP, DOWN, "G", "p"));
  fc.assert(
    fc.property(agents, moves, few(agents), (first, moves, later) => {
      const board = new View({ agents: first }).press(...moves);
      const marked = /^▸.*?(w\d\d)/m.exec(board.text)![1];
      for (const agents of later) board.change({ agents });
      const { actions } = board.press("a");
      if (later.length === 0 || actions.length > 0) assert.deepEqual(actions, [approval(marked)]);
    }),
    { seed: 6, numRuns: 200 },
  );
});

Deno.test("no marked paste ever acts", () => {
  fc.assert(
    fc.property(few(fc.constantFrom(..."aq1s\x03", ENTER, ESC, UP)), fc.constantFrom("", "s"), (parts, open) => {
      const { keys } = decodeKeys(`\x1b[200~${parts.join("")}\x1b[201~`);
      assert.deepEqual(new View({ agents: herd(2) }).press(open, ...keys).actions, []);
    }),
    { seed: 6 },
  );
});
