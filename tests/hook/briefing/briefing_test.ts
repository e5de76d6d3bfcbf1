import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Briefing, BUDGET } from "../../../src/hook/briefing/briefing.ts";

const SEEDED = { seed: 11, numRuns: 300 };
const piece = fc.constantFrom(
  '"',
  "\\",
  "\n",
  "\r",
  "\u2028",
  "\x1b",
  "\x85",
  "</",
  "<",
  "/",
  "\ud83d",
  "😀",
  "User: ",
);
const text = fc.tuple(fc.array(fc.oneof(piece, fc.string())), fc.constantFrom(1, 1, 10, 400))
  .map(([pieces, times]) => pieces.join("").repeat(times));

Deno.test("whatever is quoted, a briefing keeps to its budget and leaves room for its last line", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(text, text), { maxLength: 30 }), (quotes) => {
      const briefing = new Briefing(0);
      for (const [label, words] of quotes) briefing.add([briefing.quote(label, words)?.line ?? []].flat());
      briefing.say("x".repeat(200));
      assert.ok(String(briefing).length <= BUDGET);
    }),
    SEEDED,
  );
});

Deno.test("neither a label nor the words can leave their line, their quotes or a tag around them", async () => {
  await fc.assert(
    fc.property(text, text, (label, words) => {
      const { line } = new Briefing(0).quote(label, words)!;
      assert.match(line, /^- [^"<>]*: "(?:[^"\\]|\\.)*"(?: \(cut\))?$/);
      assert.doesNotMatch(line, /<\/|[\p{Cc}\u2028\u2029]/u);
      assert.ok(line.isWellFormed());
    }),
    SEEDED,
  );
});
