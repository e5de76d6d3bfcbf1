import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { agentTopic } from "../../src/agents/registry/journal.ts";
import { e2e, type Process, type Sandbox, until } from "../support/e2e.ts";
import { Peer, serve, withPeers } from "../support/socket.ts";

const WAIT = ["wait", "--id", "a", "--state", "done"];

/** Starts a wait on `socket` and takes its connection, since a real daemon gives no sign of a pending wait. */
async function interceptWait(bus: Sandbox, socket: string, ...flags: string[]) {
  const listener = Deno.listen({ transport: "unix", path: socket });
  const waiter = bus.spawn(["--socket", socket, ...WAIT, ...flags]);
  const peer = new Peer(await listener.accept());
  listener.close();
  return { waiter, peer, request: await peer.read() };
}

async function woken(waiter: Process) {
  const { code, stdout } = await waiter.closed;
  assert.equal(code, 0, String(waiter));
  const { id, state } = JSON.parse(stdout).result;
  assert.deepEqual([id, state], ["a", "done"]);
}

function report(bus: Sandbox, state: string) {
  return bus.ok(["report", "--id", "a", "--state", state]);
}

e2e("a running wait wakes after kill -9 of the daemon", async (bus) => {
  const daemon = await serve(bus);
  const waiter = bus.spawn(WAIT);
  await until(() => existsSync(`${bus.state}/${agentTopic("a")}.bell`), "the waiter to listen");
  daemon.kill("SIGKILL");
  await daemon.closed;
  await report(bus, "done");
  await woken(waiter);
});

e2e("a wait on a named socket sees a brief state that it missed when its daemon was killed", async (bus) => {
  const daemon = await serve(bus);
  const named = `${bus.root}/named.sock`;
  await Deno.symlink(`${bus.socket}.lock`, `${named}.lock`);
  const { waiter, peer, request } = await interceptWait(bus, named, "--edge");
  await withPeers(bus.socket, async (connect) => {
    const relay = await connect();
    await relay.send(request);
    daemon.kill("SIGKILL");
    assert.equal(await relay.read(), undefined);
  });
  await report(bus, "done");
  await report(bus, "working");
  peer.close();
  await woken(waiter);
});

e2e("a wait on the socket of another state directory reconnects to the next daemon there", async (bus) => {
  const socket = `${bus.root}/far.sock`;
  const { waiter, peer } = await interceptWait(bus, socket);
  peer.close();
  Object.assign(bus.env, { MUXBUS_HOME: `${bus.root}/far`, MUXBUS_SOCKET: socket });
  await serve(bus);
  await report(bus, "done");
  await woken(waiter);
});

e2e("a named socket leads to its daemon's agents, and never chooses the store", async (bus) => {
  const socket = `${bus.root}/far.sock`;
  const far = { MUXBUS_HOME: `${bus.root}/far` };
  const daemon = await serve(bus, { env: { ...far, MUXBUS_SOCKET: socket } });
  const env = { HERDLET_SOCKET: socket };
  const watcher = bus.spawn(["watch"], { env });
  await until(async () => {
    await bus.ok(["report", "--id", "a", "--state", "done"], { env });
    return watcher.stdout.includes("\n");
  }, "an event");
  assert.equal(JSON.parse(watcher.stdout.split("\n")[0]).type, "agent.state_changed");
  await woken(bus.spawn(WAIT, { env }));
  assert.equal((await bus.ok(["ack", "--id", "a"], { env })).stdout, "a: done -> idle\n");
  const unknown = await bus.run(["get", "--id", "b"], { env });
  assert.deepEqual([unknown.code, JSON.parse(unknown.stdout)], [1, { id: "1", error: { code: "not_found" } }]);
  assert.equal((await bus.json(["get", "--id", "a"], { env: far })).result.state, "idle");
  daemon.kill("SIGKILL");
  assert.equal((await watcher.closed).code, 0);
  assert.deepEqual(await bus.json(["list", "--json"], { env }), []);
});
