import assert from "node:assert/strict";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import { assertRefused } from "../cli/refusal.ts";
import { onHerdr } from "../herdr/rig.ts";
import { e2e, until } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";

const states = (agents: Record<string, string>[]) => agents.map(({ id, state }) => `${id} ${state}`);

onHerdr("list asks a hung herdr only once, and takes nobody for gone", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare({ name: "ada", status: "working" }));
  assert.deepEqual(states(await bus.json(["list", "--json"], { env })), ["ada working"]);
  // Running already, so that it does not inherit the counting herdr.
  await until(() => bus.daemonPid(), "a daemon");
  herdr.fault = "hang";
  const counting = `${bus.root}/counting`;
  await bus.sh(`printf '#!/bin/sh\\necho >> "$HOME/asked"\\nexec herdr "$@"\\n' > ${counting}; chmod +x ${counting}`);
  assert.deepEqual(states(await bus.json(["list", "--json"], { env: { ...env, HERDR_BIN_PATH: counting } })), [
    "ada working",
  ]);
  assert.equal(Deno.readTextFileSync(`${bus.home}/asked`), "\n");
});

e2e("a hung tmux takes nobody off the list, and a send to it fails in one line and types nothing", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  await bus.ok(["report", "--id", "ada", "--state", "idle"], { env });
  const server = Number(env.TMUX.split(",")[1]);
  Deno.kill(server, "SIGSTOP");
  try {
    const [listed] = await Promise.all([
      bus.json(["list", "--json"], { env }),
      assertRefused(bus, ["send", "--id", "ada", "echo lost"], 1, /tmux did not answer/),
      assertRefused(bus, ["peek", "--id", "ada"], 1, /tmux did not answer/),
    ]);
    assert.deepEqual(states(listed), ["ada idle"]);
  } finally {
    Deno.kill(server, "SIGCONT");
  }
  await bus.ok(["send", "--id", "ada", "echo back$((1 + 1))"]);
  await tmux.waitFor(tmux.pane, "back2");
  assert.doesNotMatch((await bus.ok(["peek", "--id", "ada"])).stdout, /lost/);
});

e2e("a watch whose output nobody reads holds up no writer, and misses nothing once it is read", async (bus) => {
  await serve(bus);
  const stall = 'head -n 1; until [ -e gate ]; do sleep 0.02; done; grep -m 1 -o \'"state":"last"\'';
  const watch = bus.start(["sh", "-c", `muxbus watch | { ${stall}; }`]);
  await withPeers(bus.socket, async (connect) => {
    const writer = await connect();
    await until(async () => await writer.call("agent.report", { id: "a", state: "up" }) && watch.stdout, "an event");
    for (let n = 0; n < 20; n++) await writer.call("agent.report", { id: "a", message: "x".repeat(30_000) + n });
  });
  await bus.ok(["report", "--id", "a", "--state", "last"]);
  Deno.writeTextFileSync(`${bus.cwd}/gate`, "");
  await watch.waitFor('"state":"last"');
});

e2e("an older daemon that is stopped is replaced all the same, and the report stands", async (bus) => {
  const old = await serve(bus);
  const nameplate = JSON.parse(Deno.readTextFileSync(`${bus.socket}.lock`));
  Deno.writeTextFileSync(`${bus.socket}.lock`, JSON.stringify({ ...nameplate, version: "0.0.0" }));
  // Not while it has its turn at the store, which is another fault.
  const turn = Deno.openSync(`${bus.state}/store.lock`, { write: true });
  await turn.lock(true);
  old.kill("SIGSTOP");
  await until(() => tryProcessInfo(old.pid)?.stopped, "the daemon to stop");
  turn.close();
  await bus.ok(["report", "--id", "a", "--state", "done"]);
  await old.closed;
  await until(() => bus.daemonPid(), "a new daemon");
  assert.equal((await bus.json(["--socket", bus.socket, "get", "--id", "a"])).result.state, "done");
});

e2e("under a state path too long for a socket, a daemon starts by itself and serves a wait", async (bus) => {
  bus.env.MUXBUS_HOME = `${bus.root}/${"深い ".repeat(30)}/state`;
  const socket = `${bus.env.MUXBUS_HOME}/bus.sock`;
  await bus.ok(["report", "--id", "a", "--state", "working"]);
  await until(() => bus.daemonPid(socket), "a daemon");
  await bus.ok(["ping"]);
  const wait = bus.ok(["--socket", socket, "wait", "--id", "a", "--state", "done"]);
  await bus.ok(["report", "--id", "a", "--state", "done"]);
  await wait;
  await assertRefused(bus, ["--socket", `${bus.root}/${"s".repeat(120)}`, "serve"], 1, /cannot listen .*--socket/);
});
