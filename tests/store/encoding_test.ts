import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decodeValue, encodeValue } from "../../src/store/encoding.ts";

const bytes = (text: string) => new TextEncoder().encode(text);

Deno.test("any value comes back as it was stored", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n", '"', "\\", "\0", "\ufeff", '{"$text":1}'),
  );
  const text = fc.tuple(piece, fc.constantFrom(1, 100, 1023, 1024)).map(([part, times]) => part.repeat(times));
  const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null));
  const record = fc.dictionary(
    fc.constantFrom("body", "why", "2", "1"),
    fc.oneof(leaf, fc.array(leaf, { maxLength: 3 })),
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.property(fc.oneof(leaf, record), (value) => assert.deepEqual(decodeValue(encodeValue(value)), value)),
    {
      seed: 1,
      numRuns: 300,
    },
  );
});

Deno.test("the stored form stays as released", () => {
  const body = "é\n".repeat(512);
  assert.deepEqual(encodeValue({ a: "x\n" }), bytes('{"a":"x\\n"}'));
  assert.deepEqual(encodeValue({ body, n: 1 }), bytes(`{"body":{"$text":1536},"n":1}\n${body}`));
});

Deno.test("a value that is cut, padded or foreign does not decode", () => {
  const whole = encodeValue({ body: "x".repeat(2000) });
  for (const bad of [whole.slice(0, -1), new Uint8Array([...whole, 1]), bytes("{"), new Uint8Array([0xff]), 7]) {
    assert.throws(() => decodeValue(bad));
  }
});
