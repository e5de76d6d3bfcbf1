import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mentionedNames, mentionSpans, readings } from "../../src/mentions/parse.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const part = fc.stringMatching(/^[A-Za-z0-9]([\w.-]{0,8}[A-Za-z0-9])?$/);
const name = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const noise = fc.string({ unit: fc.constantFrom(..."@@ab/._-+% \n漢é😀"), maxLength: 40 });

Deno.test("a name is found whole, whatever punctuation stands around it", async () => {
  const before = fc.constantFrom("", "hi ", "(", "\n", '"', "你好", "⚠️", "a,");
  const after = fc.constantFrom("", ".", "...", ", go", ":", "'s", ")", "/", "--", "_", "?", "。");
  await fc.assert(
    fc.property(before, name, after, (a, n, b) => assert.deepEqual(mentionedNames(`${a}@${n}${b}`), [n])),
    SEEDED,
  );
});

Deno.test("a pane's id is a name, with its number if it has one, and other signs are not", () => {
  const text = "@%3: see @%3-2, (@w1:pA). Not @%d, @ada:bob or me@%4";
  assert.deepEqual(mentionedNames(text), ["%3", "%3-2", "w1:pA", "ada"]);
  assert.deepEqual(readings("w1:pA").map(({ name }) => name), ["w1:pa"]);
});

Deno.test("an email address is no mention", async () => {
  const last = fc.constantFrom("", "+", "%", "_", ".", "-", "é", "e\u0301", "я");
  await fc.assert(
    fc.property(part, last, part, (a, b, c) => assert.deepEqual(mentionedNames(`${a}${b}@${c}.com`), [])),
    SEEDED,
  );
});

Deno.test("spans lie in order on their own text, and each name is listed once in any letter case", async () => {
  await fc.assert(
    fc.property(noise, (text) => {
      let end = 0;
      for (const span of mentionSpans(text)) {
        assert.ok(span.start >= end);
        assert.equal(text.slice(span.start, end = span.end), `@${span.name}`);
        assert.match(span.name, /[ab漢é]$/);
      }
      assert.deepEqual(mentionedNames(`${text} ${text.toUpperCase()}`), mentionedNames(text));
    }),
    SEEDED,
  );
});

Deno.test("a name with slashes is read whole first", () => {
  assert.deepEqual(readings("Shop/API./x").map(({ name }) => name), ["shop/api./x", "shop/api", "shop"]);
});

Deno.test("a span ends where the sentence may go on in another script", () => {
  const spans = mentionSpans("@bob请看 @josé, @田中 @Маша님").map(({ name }) => name);
  assert.deepEqual(spans, ["bob", "josé", "田中", "Маша"]);
});
