import assert from "node:assert/strict";
import { linearForm, linearPattern } from "../../src/platform/linear_pattern.ts";
import { PatternSearch, type SearchOptions } from "../../src/platform/pattern_search.ts";

const ENDLESS = /^(\w+\s?)+passed$/;
const PROSE = "the quick brown fox jumps over the lazy dog and then runs all the way home again!";

function test(pattern: ConstructorParameters<typeof PatternSearch>[0], texts: string[], options?: SearchOptions) {
  const search = new PatternSearch(pattern, options);
  return search.test(texts).finally(() => search.close());
}

Deno.test("plain patterns, backreferences and lookaround match as a RegExp does", async () => {
  const texts = ["go go", "go on", "no GO"];
  assert.deepEqual(await test(/go$/gi, texts), [true, false, true]);
  assert.deepEqual(await test(/^(\w+) \1$/, texts, { linearForm }), [true, false, false]);
  assert.deepEqual(await test(/(?<!no )go(?! go|$)/i, texts, { linearForm }), [false, true, false]);
});

Deno.test("a pattern that backtracks for ever gives the right result in its linear form", async () => {
  assert.deepEqual(await test(ENDLESS, [PROSE, "all 3 passed"], { linearForm }), [false, true]);
});

Deno.test("no linear form is made of a pattern that RE2 would read otherwise", () => {
  for (const pattern of [/(a+)\1/, /(?<w>a)\k<w>/, /a(?=b)/, /(?<!a)b/]) assert.equal(linearForm(pattern), undefined);
  assert.ok(linearForm(/\\1 (?<w>é+)/i)!.test("\\1 É"));
});

Deno.test("a search that cannot finish names its limit", async () => {
  const refusal = { code: "bad_pattern", message: /limit of 0.05s/ };
  await assert.rejects(test(ENDLESS, [PROSE], { limitMs: 50 }), refusal);
  const texts = Array(5000).fill("ab ".repeat(10_000));
  await assert.rejects(test(linearPattern(String.raw`(\w+\s?){40}\d\b`), texts, { limitMs: 50 }), refusal);
});
