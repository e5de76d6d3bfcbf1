import assert from "node:assert/strict";
import * as fc from "fast-check";
import picomatch from "picomatch";
import { expandBraces, literalSegment, parseSegment } from "../../../src/leases/paths/glob.ts";
import { globsMeet } from "../../../src/leases/paths/glob_overlap.ts";

const globs = (text: string) => expandBraces(text)!.map((choice) => choice.split("/").map(parseSegment));
const meet = (a: string, b: string) => globs(a).some((x) => globs(b).some((y) => globsMeet(x, y)));
const oracle = (glob: string) => picomatch(glob, { dot: true });

function rows<T>(items: T[], longest: number): T[][] {
  return longest === 0
    ? []
    : items.flatMap((item) => [[item], ...rows(items, longest - 1).map((row) => [item, ...row])]);
}

const token = fc.constantFrom("a", "b", "?", "*", "[ab]", "[^a]", "[a-b]", "{a,b}");
const segment = fc.array(token, { minLength: 1, maxLength: 2 }).map((row) => row.join("").replace("**", "*"));

Deno.test("two segments meet exactly when picomatch finds a name that matches both", () => {
  const names = rows(["a", "b", "c"], 4).map((row) => row.join(""));
  fc.assert(
    fc.property(segment, segment, (a, b) => {
      const [inA, inB] = [oracle(a), oracle(b)];
      assert.equal(meet(a, b), names.some((name) => inA(name) && inB(name)));
    }),
    { seed: 4, numRuns: 500 },
  );
});

Deno.test("two globs meet exactly when picomatch finds a path that matches both", () => {
  const paths = rows(["a", "b", "ab"], 5).map((row) => `r/${row.join("/")}`);
  const part = fc.constantFrom("a", "b", "*", "**", "a*", "*b", "{a,b}");
  const glob = fc.tuple(fc.array(part, { maxLength: 2 }), part.filter((last) => last !== "**"))
    .map(([first, last]) => ["r", ...first, last].join("/"));
  fc.assert(
    fc.property(glob, glob, (a, b) => {
      const [inA, inB] = [oracle(a), oracle(b)];
      assert.equal(meet(a, b), paths.some((path) => inA(path) && inB(path)));
    }),
    { seed: 4, numRuns: 500 },
  );
});

Deno.test("a glob covers every path that picomatch matches, dotfiles included", () => {
  const paths = rows(["a", "ab", ".b", "c"], 3);
  fc.assert(
    fc.property(fc.array(fc.oneof(segment, fc.constant("**")), { minLength: 1, maxLength: 3 }), (parts) => {
      const [matches, ours] = [oracle(parts.join("/")), globs(parts.join("/"))];
      for (const path of paths.filter((names) => matches(names.join("/")))) {
        assert.ok(ours.some((glob) => globsMeet(glob, path.map(literalSegment))), path.join("/"));
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

Deno.test("a question that outruns its budget stops, and says yes", () => {
  const [a, b] = ["x", "y"].map((last) => globs(`${"**/*a*a*a*a/".repeat(40)}${last}`)[0]!);
  const budget = { steps: 1000 };
  assert.equal(globsMeet(a!, b!, budget), true);
  assert.ok(budget.steps > -10);
  assert.equal(globsMeet(a!, b!, { steps: Infinity }), false);
});
