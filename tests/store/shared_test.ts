import assert from "node:assert/strict";
import * as fc from "fast-check";
import { filesUnder } from "../../scripts/lib/project.ts";
import { decodeKey, encodeKey } from "../../src/store/shared/keys.ts";
import { encodeMessage, Message } from "../../src/store/shared/protobuf.ts";
import { busDir } from "../../src/store/location.ts";
import { e2e } from "../support/e2e.ts";
import { freePort } from "./free_port.ts";

Deno.test("a key survives its trip to the server", () => {
  const part = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\0", "\ufeff"), fc.double({ noNaN: true }));
  fc.assert(fc.property(fc.array(part), (key) => assert.deepEqual(decodeKey(encodeKey(key)), [...key])), { seed: 1 });
});

Deno.test("messages have the wire form of Protocol Buffers, and a cut one is refused", () => {
  const bytes = encodeMessage([1, 150], [2, new Uint8Array([7])], [3, undefined]);
  assert.deepEqual([...bytes], [0x08, 0x96, 0x01, 0x12, 0x01, 0x07]);
  assert.equal(new Message(encodeMessage([4, 2 ** 45 + 1])).number(4), 2 ** 45 + 1);
  assert.throws(() => new Message(bytes.subarray(0, -1)), /cut short/);
});

Deno.test("each server has a directory of its own, however its address is spelt", () => {
  const dir = (store: string) => busDir({ MUXBUS_HOME: "/s", MUXBUS_STORE: store });
  assert.equal(dir(" "), "/s");
  assert.equal(dir("HTTP://LocalHost:80/"), dir("http://localhost"));
  assert.equal(new Set(["", "http://localhost:1", "http://localhost:2"].map(dir)).size, 3);
});

e2e("a server that cannot be used is one line with no secret, and never a local store", async (bus) => {
  const address = `127.0.0.1:${freePort()}`;
  Object.assign(bus.env, { MUXBUS_STORE: `http://${address}`, MUXBUS_STORE_TOKEN: "hunter2" });
  const cases: [string, Record<string, string>][] = [
    ["bad_store", { MUXBUS_STORE: `hunter2@${address}` }],
    ["bad_store", { MUXBUS_STORE: `http://ada:hunter2@${address}` }],
    ["bad_store", { MUXBUS_STORE: `http://${address}/?token=hunter2` }],
    ["no_store_token", { MUXBUS_STORE_TOKEN: "" }],
    ["no_store_token", { MUXBUS_STORE_TOKEN: "hunter2\nmore" }],
    ["store_unreachable", {}],
  ];
  for (const [code, env] of cases) {
    const result = await bus.run(["thread", "log", "--json"], { env });
    assert.deepEqual([result.code, JSON.parse(result.stdout).error.code], [1, code]);
    assert.match(result.stderr, /^muxbus: [^\n]+\n$/);
    assert.doesNotMatch(result.stdout + result.stderr, /hunter2/);
  }
  for (const line of ["thread post --as a hi", "thread log --follow", "wait --id a --state done", "serve"]) {
    const result = await bus.run(line.split(" "));
    assert.equal(result.code, 1, line);
    assert.match(result.stderr, /^muxbus: cannot reach the store at \S+ \(connection refused\)[^\n]+\n$/);
  }
  const hook = await bus.run(["hook"], { stdin: '{"hook_event_name":"Stop","session_id":"s"}' });
  assert.deepEqual(hook, { code: 0, stdout: "", stderr: "" });
  assert.deepEqual(filesUnder(bus.state).filter((file) => file.includes("store.db")), []);
});
