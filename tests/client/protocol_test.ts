import assert from "node:assert/strict";
import * as fc from "fast-check";
import { reportParams, subscribeParams, waitParams } from "../../src/agents/api/params.ts";
import { parseRequest, wireError } from "../../src/client/protocol.ts";
import { BusError } from "../../src/platform/errors.ts";

Deno.test("any JSON value serves as a request's id", async () => {
  const property = fc.property(fc.jsonValue(), fc.string(), fc.jsonValue(), (id, method, params) => {
    const line = JSON.stringify({ id, method, params });
    assert.equal(JSON.stringify(parseRequest(line)), line);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  assert.equal(parseRequest("{}")?.id, null);
});

Deno.test("only a JSON object is a request", async () => {
  const property = fc.property(fc.json(), fc.nat(), (json, cut) => {
    assert.equal(parseRequest(json) !== undefined, json.startsWith("{"));
    assert.equal(parseRequest(json.slice(0, cut % json.length)), undefined);
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

Deno.test("any parameters are either well typed after parsing, or refused as invalid", async () => {
  const key = fc.constantFrom("id", "ids", "prefix", "state", "states", "timeout_ms", "edge", "message", "place");
  const value = fc.oneof(fc.string(), fc.array(fc.string()), fc.jsonValue());
  const params = fc.oneof(fc.jsonValue(), fc.dictionary(key, value, { maxKeys: 4 }));
  const texts: ((params: unknown) => unknown[])[] = [
    (given) => [reportParams(given).id, reportParams(given).message ?? ""],
    (given) => [subscribeParams(given).id ?? "", subscribeParams(given).state ?? ""],
    (given) => [...waitParams(given).ids, waitParams(given).states[0]],
  ];
  const property = fc.property(params, fc.constantFrom(...texts), (given, parse) => {
    try {
      for (const text of parse(given)) assert.equal(typeof text, "string");
    } catch (error) {
      assert.deepEqual(wireError(error), { code: "invalid_params" });
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});

Deno.test("in a wait, a list wins over the single value", () => {
  const { ids, states } = waitParams({ id: "a", ids: ["b"], state: "x", states: ["y"] });
  assert.deepEqual([ids, states], [["b"], ["y"]]);
});

Deno.test("herdlet's errors carry no message, and the others one line", () => {
  assert.deepEqual(wireError(new BusError("not_found", "who?")), { code: "not_found" });
  assert.deepEqual(wireError(new BusError("too_large", "big", { hint: "cut" })).message, "big; cut");
  assert.deepEqual(wireError(new Error("odd\n  at here")), { code: "internal", message: "odd" });
});
