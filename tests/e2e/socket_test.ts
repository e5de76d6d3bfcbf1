import assert from "node:assert/strict";
import { e2e, type E2eOptions, type Process, until } from "../support/e2e.ts";
import { type Peer, serve, withPeers } from "../support/socket.ts";

const MIB = 1024 * 1024;

function socketTest(
  name: string,
  body: (peer: Peer, connect: () => Promise<Peer>, daemon: Process) => Promise<void>,
  { env, ...options }: E2eOptions & { env?: Record<string, string> } = {},
) {
  e2e(name, async (bus) => {
    const daemon = await serve(bus, { env });
    await withPeers(bus.socket, async (connect) => await body(await connect(), connect, daemon));
  }, options);
}

socketTest("each method answers in herdlet's form", async (peer) => {
  assert.deepEqual(Object.keys(await peer.call("ping")), ["type", "version"]);
  const { type, ...z } = await peer.call("agent.report", { id: "z", message: "héllo", pane: "%3" });
  const unset = { agent: null, cwd: null, session: null, failure: null, resets_at: null };
  assert.equal(type, "reported");
  assert.deepEqual(z, { id: "z", state: "unknown", message: "héllo", pane: "%3", ...unset, updated: z.updated });
  assert.match(String(z.updated), /^\d{10}(\.\d{1,3})?$/);
  const { type: _type, ...a } = await peer.call("agent.report", { id: "a", state: "done" });
  assert.deepEqual(await peer.call("agent.get", { id: "z" }), { type: "agent", ...z });
  assert.deepEqual(await peer.call("agent.list"), { type: "agents", agents: [z, a] });
  const waited = { type: "waited", ...a, already: true, matched: [a] };
  assert.deepEqual(await peer.call("wait", { id: "a", state: "done" }), waited);
  assert.deepEqual(await peer.call("agent.remove", { id: "a" }), { type: "removed", id: "a" });

  const timeout = { code: "timeout", agents: ["a"], prefix: "p/", states: ["done"] };
  const refusals: [string, unknown, unknown][] = [
    ["agent.get", { id: "a" }, { code: "not_found" }],
    ["agent.get", undefined, { code: "not_found" }],
    ["agent.remove", { id: "a" }, { code: "not_found" }],
    ["agent.report", { state: "done" }, { code: "invalid_params" }],
    ["wait", { id: "a" }, { code: "invalid_params" }],
    ["wait", { id: "a", prefix: "p/", state: "done", timeout_ms: 1 }, timeout],
    ["subscribe", { id: ["a"] }, { code: "invalid_params" }],
    ["toString", {}, { code: "unknown_method" }],
  ];
  for (const [method, params, error] of refusals) assert.deepEqual(await peer.ask(method, params), { id: 1, error });
});

socketTest("an id or params nested too deep are refused by the limit, and the connection goes on", async (peer) => {
  const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
  for (const id of [nested(499), JSON.stringify(`\\"${nested(600)}`)]) {
    await peer.write(`{"id":${id},"method":"nope"}\n`);
    assert.equal(await peer.line(), `{"id":${id},"error":{"code":"unknown_method"}}`);
  }
  for (const part of [`"id":${nested(500)}`, `"id":${nested(200_000)}`, `"id":1e30,"params":${nested(200_000)}`]) {
    await peer.write(`{${part},"method":"ping"}\n`);
    const message = "the line nests over the limit of 500 levels";
    assert.deepEqual(await peer.read(), { error: { code: "too_large", message } });
  }
  await peer.call("ping");
});

socketTest("bad and oversized lines are refused one by one, and the connection goes on", async (peer) => {
  for (const line of ["", "{", "[]", "7", "null", "\0"]) {
    await peer.write(`${line}\n`);
    assert.deepEqual(await peer.read(), { error: { code: "bad_json" } });
  }
  await peer.write('\ufeff{"method":"ping"}\r\n');
  assert.equal((await peer.read()).id, null);
  for (const id of ['{"a":[1]}', "1798189097123456789", "1.5", '"x"']) {
    await peer.write(`{"id":${id},"method":"nope"}\n`);
    assert.equal(await peer.line(), `{"id":${id},"error":{"code":"unknown_method"}}`);
  }
  const ping = '{"id":"big","method":"ping"}';
  await peer.write(`${ping.padStart(MIB)}\n${ping.padStart(MIB + 1)}\n`);
  assert.equal((await peer.read()).id, "big");
  assert.equal((await peer.read()).error.code, "too_large");
  assert.equal((await peer.ask("agent.report", { id: "a", message: "x".repeat(33_000) })).error.code, "too_large");
  assert.deepEqual((await peer.call("agent.list")).agents, []);
});

socketTest("a half-closed client gets its pipelined answers in order, behind a wait", async (peer, connect) => {
  await peer.send(
    { id: 1, method: "agent.report", params: { id: "a", state: "idle" } },
    { id: 2, method: "wait", params: { id: "a", state: "done" } },
  );
  await peer.write('{"id":3,"method":"agent.get","params":{"id":"a"}}');
  await peer.connection.closeWrite();
  assert.equal((await peer.read()).id, 1);
  await (await connect()).call("agent.report", { id: "a", state: "done" });
  const replies = [await peer.read(), await peer.read()];
  assert.deepEqual(replies.map(({ id, result }) => [id, result.state]), [[2, "done"], [3, "done"]]);
  assert.equal(await peer.read(), undefined);
});

socketTest("the wait of a client that has gone is freed, and a half-closed one's is kept", async (half, connect, d) => {
  const open = () => [...Deno.readDirSync(`/proc/${d.pid}/fd`)].length;
  await half.call("agent.report", { id: "a" });
  await half.ask("wait", { id: "a", state: "done", timeout_ms: 1 });
  await half.send({ method: "wait", params: { id: "a", state: "done" } });
  await half.connection.closeWrite();
  const leavers = await Promise.all(Array.from({ length: 20 }, connect));
  for (const leaver of leavers) await leaver.call("ping");
  const before = open();
  for (const leaver of leavers) await leaver.send({ method: "wait", params: { id: "never", state: "done" } });
  for (const leaver of leavers) leaver.close();
  await until(() => open() <= before - leavers.length, "the daemon to close the connections");
  await (await connect()).call("agent.report", { id: "a", state: "done" });
  assert.equal((await half.read()).result.type, "waited");
}, { skip: Deno.build.os !== "linux" && "it counts open files in /proc" });

socketTest("a subscriber gets bare events, expiry included, until its input ends", async (peer, connect) => {
  assert.deepEqual(await peer.call("subscribe", { state: "done" }), { type: "subscribed" });
  await peer.send({ method: "ping" });
  const done = await (await connect()).call("agent.report", { id: "a", state: "done" });
  assert.deepEqual(await peer.read(), { ...done, type: "agent.state_changed" });
  assert.deepEqual(await peer.read(), { type: "agent.removed", id: "a" });
  await peer.connection.closeWrite();
  assert.equal(await peer.read(), undefined);
}, { env: { HERDLET_MAX_AGE: "0.1", HERDLET_PRUNE_INTERVAL: "0.05" } });

socketTest("a subscriber that does not read is told and dropped, and holds up nobody", async (slow, connect) => {
  const [writer, quick] = [await connect(), await connect()];
  for (const peer of [slow, quick]) await peer.call("subscribe");
  // Each of these characters takes six bytes on the wire, so the events come to 11 MB.
  const message = "\x01".repeat(32_000);
  for (let i = 0; i < 60; i++) {
    await writer.call("agent.report", { id: "a", state: `s${i}`, message });
    assert.equal((await quick.read()).state, `s${i}`);
  }
  let last;
  for (let line; (line = await slow.read());) last = line;
  assert.equal(last.error.code, "too_slow");
});
