import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { agentTopic } from "../../src/agents/registry/journal.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";

/** Registers agents, oldest first, through the socket, which is quicker than a command each. */
async function register(bus: Sandbox, states: Record<string, string>) {
  await serve(bus);
  await withPeers(bus.socket, async (connect) => {
    const peer = await connect();
    for (const [id, state] of Object.entries(states)) {
      const { updated } = await peer.call("agent.report", { id, state, message: `about ${id}` });
      await until(() => Date.now() > updated * 1000 + 1, "the next millisecond");
    }
  });
}

e2e("report, get and remove print herdlet's envelope", async (bus) => {
  bus.env.HERDLET_ID = "a";
  const { stdout } = await bus.ok("report --state working --mess=hi --agent codex --cwd /c --session s1".split(" "));
  const { updated } = JSON.parse(stdout).result;
  const fields = { id: "a", state: "working", message: "hi", agent: "codex", pane: null, cwd: "/c", session: "s1" };
  const result = { type: "reported", ...fields, updated, failure: null, resets_at: null };
  assert.equal(stdout, `${JSON.stringify({ id: "1", result }, null, 2)}\n`);
  const later = (await bus.json(["report", "--state", "done", "--message", ""])).result;
  const expected = { ...result, type: "agent", state: "done", message: null, updated: later.updated };
  assert.deepEqual(await bus.json(["get"]), { id: "1", result: expected });
  assert.deepEqual(await bus.json(["remove"]), { id: "1", result: { type: "removed", id: "a" } });
  for (const { code, stdout, stderr } of await Promise.all([bus.run(["get"]), bus.run(["remove"])])) {
    assert.deepEqual([code, JSON.parse(stdout)], [1, { id: "1", error: { code: "not_found" } }]);
    assert.match(stderr, /^muxbus: unknown agent a; .*\n$/);
  }
});

e2e("mistakes get one line and herdlet's exit code", async (bus) => {
  const mistakes: [string, number, RegExp][] = [
    ["report --state done", 1, /--id/],
    ["report --id a", 2, /--state/],
    ["get --id a extra", 2, /extra/],
    ["list --here", 1, /inside tmux/],
    ["wait --state done", 1, /--id/],
    ["wait --id a", 1, /--state/],
    ["wait --id a --state done --timeout soon", 2, /soon/],
    ["ack", 2, /--id/],
  ];
  await Promise.all(mistakes.map(async ([line, expected, cause]) => {
    const { code, stderr } = await bus.run(line.split(" "));
    assert.equal(code, expected, line);
    assert.match(stderr, /^muxbus: .*\n$/);
    assert.match(stderr, cause);
  }));
});

e2e("list puts those who need a person first, then the newest", async (bus) => {
  assert.equal((await bus.ok(["list"])).stdout, "no agents registered\n");
  assert.equal((await bus.ok(["list", "--json"])).stdout, "[]\n");
  const states = { b: "blocked", o: "odd", i: "idle", e: "ended", "p/1": "done", "p/2": "done", w: "working" };
  await register(bus, { ...states, "x\x1b[2J": "odd" });
  const listed = await bus.json(["list", "--json"]);
  assert.deepEqual(listed.map(({ id }: { id: string }) => id), ["b", "w", "p/2", "p/1", "e", "i", "x\x1b[2J", "o"]);
  assert.equal(
    Object.keys(listed[0]).join(" "),
    "id state message agent pane cwd session updated failure resets_at where age",
  );
  assert.equal(listed[0].where, "");
  assert.match(
    (await bus.ok(["list", "--prefix", "p/"])).stdout,
    /^ID +STATE +AGE +AGENT +PANE +WHERE +MESSAGE\n(p\/\d +done +\d+[sm] +- +- +- +about p\/\d\n){2}$/,
  );
  assert.ok(!(await bus.ok(["list"])).stdout.includes("\x1b"));
});

e2e("ack clears what is finished, and goes on past an unknown id", async (bus) => {
  await register(bus, { d: "done", e: "ended", w: "working" });
  const { code, stdout, stderr } = await bus.run(["ack", "--id", "d,nobody,e,w"]);
  assert.deepEqual([code, stdout], [1, "d: done -> idle\ne: ended -> removed\nw: working (nothing to ack)\n"]);
  assert.match(stderr, /unknown agent nobody/);
  const left: Record<string, string>[] = await bus.json(["list", "--json"]);
  assert.deepEqual(left.map(({ state, message }) => [state, message]), [["working", "about w"], ["idle", "about d"]]);
});

e2e("wait takes any of several, a prefix, --edge and a timeout", async (bus) => {
  await register(bus, { "p/1": "done", a: "blocked", b: "working" });
  const { result } = await bus.json("wait --id a,b --prefix p/ --state done,blocked".split(" "));
  const matched = result.matched.map(({ id }: { id: string }) => id);
  assert.deepEqual([result.type, result.id, result.already, matched], ["waited", "p/1", true, ["p/1", "a"]]);
  const late = await bus.run("wait --prefix p/ --state done --edge --timeout 0.05".split(" "));
  const error = { code: "timeout", agents: [], prefix: "p/", states: ["done"] };
  assert.deepEqual([late.code, JSON.parse(late.stdout)], [2, { id: "1", error }]);
  const env = { HERDLET_BLOCKED_REEMIT: "0.05" };
  const again = await bus.json("wait --id a --state blocked --edge --timeout 20".split(" "), { env });
  assert.equal(again.result.already, false);
});

e2e("a state that lasts for one commit wakes a waiting command and reaches a watching one", async (bus) => {
  await serve(bus);
  const waiter = bus.spawn("wait --id a --state done --edge".split(" "));
  const watcher = bus.spawn("watch --id a --state done".split(" "));
  await withPeers(bus.socket, async (connect) => {
    const peer = await connect();
    // Neither says when it has begun, so the flash is repeated.
    await until(async () => {
      for (const state of ["done", "working"]) await peer.call("agent.report", { id: "a", state });
      return !waiter.running && watcher.stdout.includes("\n");
    }, "both to notice");
  });
  assert.equal(JSON.parse((await waiter.closed).stdout).result.state, "done");
  watcher.kill("SIGINT");
  const { code, stdout, stderr } = await watcher.closed;
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /^(\{"type":"agent.state_changed","id":"a","state":"done",.*\}\n)+$/);
});

e2e("Ctrl-C ends a wait quietly with 130", async (bus) => {
  const waiter = bus.spawn("wait --id a --state done".split(" "));
  await until(() => existsSync(`${bus.state}/${agentTopic("a")}.bell`), "the waiter to listen");
  waiter.kill("SIGINT");
  assert.deepEqual(await waiter.closed, { code: 130, stdout: "", stderr: "" });
});
