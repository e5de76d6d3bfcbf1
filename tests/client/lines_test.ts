import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LineSplitter, TOO_LONG } from "../../src/client/lines.ts";

function split(bytes: Uint8Array, sizes: number[], limit: number) {
  const splitter = new LineSplitter(limit);
  const lines = [];
  for (let start = 0, i = 0; start < bytes.length; i++) {
    lines.push(...splitter.push(bytes.subarray(start, start += sizes[i % sizes.length])));
  }
  return [...lines, ...splitter.end()];
}

const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
const encoder = new TextEncoder();

Deno.test("lines come out whole however they are cut, and each long one is reported once", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "語", "🙂", "\r", "\0") });
  const property = fc.property(fc.array(line), sizes, fc.nat(30), (lines, sizes, limit) => {
    const bytes = encoder.encode(lines.map((line) => `${line}\n`).join(""));
    assert.deepEqual(split(bytes, sizes, limit), lines.map((l) => encoder.encode(l).length > limit ? TOO_LONG : l));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("broken UTF-8 spoils only its own line, and the last line needs no line feed", async () => {
  const line = fc.array(fc.constantFrom(0x61, 0xe8, 0xaa, 0x9e, 0xf0, 0xff), { minLength: 1 });
  const property = fc.property(fc.array(line), sizes, (lines, sizes) => {
    const bytes = new Uint8Array(lines.flatMap((line) => [...line, 0x0a]).slice(0, -1));
    const expected = lines.map((line) => line.length > 6 ? TOO_LONG : new TextDecoder().decode(new Uint8Array(line)));
    assert.deepEqual(split(bytes, sizes, 6), expected);
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});
