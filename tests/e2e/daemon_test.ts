import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { VERSION } from "../../src/platform/version.ts";
import { e2e, isAlive, type Sandbox, until } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";

const REPORT = ["report", "--id", "a", "--state", "idle"];

function started(bus: Sandbox, socket = bus.socket, other?: number): Promise<number> {
  return until(() => bus.daemonPid(socket) !== other && bus.daemonPid(socket), "a daemon");
}

function starts(bus: Sandbox): number {
  return Deno.readTextFileSync(`${bus.state}/daemon.log`).match(/listens on/g)!.length;
}

e2e("serve keeps its socket private, refuses a second daemon and cleans up", async (bus) => {
  const down = await bus.run(["ping"]);
  assert.deepEqual([down.code, JSON.parse(down.stdout).error.code], [1, "no_daemon"]);
  const daemon = await serve(bus);
  assert.equal(Deno.statSync(bus.socket).mode! & 0o777, 0o600);
  assert.deepEqual(await bus.json(["ping"]), { id: "1", result: { type: "pong", version: VERSION } });
  const second = await bus.run(["serve"]);
  assert.equal(second.code, 1);
  assert.match(second.stderr, /already running/);

  // An automatic start that comes too late must not leave others thinking that a daemon is on its way.
  await Deno.writeTextFile(`${bus.socket}.starting`, "");
  await bus.ok(["serve", "--if-needed"]);
  daemon.kill("SIGTERM");
  assert.equal((await daemon.closed).code, 0);
  assert.deepEqual(["", ".pid", ".starting"].filter((end) => existsSync(bus.socket + end)), []);
});

e2e("serve leaves alone a file, or another program's socket, at its path", async (bus) => {
  await Deno.writeTextFile(`${bus.cwd}/notes`, "mine");
  assert.match((await bus.run(["--socket", "notes", "serve"])).stderr, /cannot listen on/);
  assert.equal(await Deno.readTextFile(`${bus.cwd}/notes`), "mine");
  const listener = Deno.listen({ transport: "unix", path: `${bus.cwd}/theirs` });
  try {
    assert.match((await bus.run(["--socket", "theirs", "serve"])).stderr, /already running/);
  } finally {
    listener.close();
  }
});

e2e("a socket path too long for an address works, and a file of its name elsewhere stays", async (bus) => {
  bus.env.MUXBUS_HOME = `${bus.root}/${"deep".repeat(30)}`;
  await Deno.writeTextFile(`${bus.cwd}/bus.sock`, "mine");
  const daemon = await serve(bus);
  await bus.ok(["ping"]);
  daemon.kill("SIGINT");
  await daemon.closed;
  assert.deepEqual([bus.env.MUXBUS_HOME, bus.cwd].map((dir) => existsSync(`${dir}/bus.sock`)), [false, true]);
});

e2e("ten simultaneous automatic starts leave one daemon", async (bus) => {
  await Promise.all(Array.from({ length: 10 }, (_, i) => bus.ok(["report", "--id", `a${i}`, "--state", "idle"])));
  await withPeers(bus.socket, async (connect) => {
    assert.equal((await (await connect()).call("agent.list")).agents.length, 10);
  });
  assert.equal(starts(bus), 1);
});

e2e("ten simultaneous `serve --if-needed` leave one daemon", async (bus) => {
  const all = Array.from({ length: 10 }, () => bus.spawn(["serve", "--if-needed"]));
  await until(() => bus.running().length <= 1, "nine to end");
  for (const loser of all.filter((process) => !process.running)) {
    assert.deepEqual(await loser.closed, { code: 0, stdout: "", stderr: "" });
  }
  assert.deepEqual([await started(bus)], bus.running().map((process) => process.pid));
  await bus.ok(["ping"]);
  assert.equal(starts(bus), 1);
});

e2e("kill -9 amid reports loses none that was acknowledged, and the next report starts a daemon", async (bus) => {
  const daemon = await serve(bus);
  const acknowledged: string[] = [];
  await withPeers(bus.socket, async (connect) => {
    const peers = await Promise.all(Array.from({ length: 8 }, connect));
    await Promise.all(peers.map(async (peer, n) => {
      for (let i = 0;; i++) {
        const reply = await peer.ask("agent.report", { id: `${n}/${i}`, state: "done" }).catch(() => undefined);
        if (!reply) return;
        if (acknowledged.push(reply.result.id) === 100) daemon.kill("SIGKILL");
      }
    }));
  });
  await daemon.closed;
  await bus.ok(REPORT);
  await withPeers(bus.socket, async (connect) => {
    const stored = (await (await connect()).call("agent.list")).agents.map((agent: { id: string }) => agent.id);
    assert.ok(acknowledged.length >= 100);
    assert.deepEqual(acknowledged.filter((id) => !stored.includes(id)), []);
  });
});

e2e("an automatic daemon outlives its pane, and keeps no identity, pane, lease or open file of it", async (bus) => {
  const tmux = await bus.tmux();
  const env = { MUXBUS_ID: "ada", HERDLET_ID: "ada", BERMUDA_JOB_ID: "job", CLAUDE_PID: "7", MUXBUS_MAX_AGE: "99" };
  const pane = await tmux.newPane(undefined, { env });
  await tmux.type(pane, "muxbus thread with db --ttl 1m -- muxbus report --state idle 7>held 200>held");
  const pid = await started(bus);
  await tmux.stop();
  await bus.ok(["ping"]);
  assert.equal(bus.daemonPid(), pid);
  const names = Deno.readTextFileSync(`/proc/${pid}/environ`).split("\0").map((entry) => entry.split("=")[0]);
  const ours = names.filter((name) => /^(MUXBUS|HERDLET|BERMUDA|CLAUDE|TMUX$|TMUX_PANE)/.test(name));
  assert.deepEqual(ours.sort(), ["MUXBUS_HOME", "MUXBUS_MAX_AGE"]);
  const held = await bus.sh(`ls -l /proc/${pid}/fd`);
  assert.match(held.stdout, /store\.db/);
  assert.doesNotMatch(held.stdout, /\/held|\/dev\/pts/);
}, { skip: Deno.build.os !== "linux" && "it reads /proc" });

e2e("a daemon exits when its state directory is removed, wherever its socket is", async (bus) => {
  const named = `${bus.root}/named.sock`;
  await Promise.all([bus.ok(REPORT), bus.ok(["--socket", named, ...REPORT])]);
  const pids = [await started(bus), await started(bus, named)];
  await until(() => Deno.remove(bus.state, { recursive: true }).then(() => true), "the removal");
  await until(() => !pids.some(isAlive), "both daemons to exit");
  assert.deepEqual([bus.state, named].filter(existsSync), []);
});

e2e("a daemon of an older release, or one that lost its socket, is replaced", async (bus) => {
  const old = await serve(bus);
  const nameplate = JSON.parse(await Deno.readTextFile(`${bus.socket}.lock`));
  await Deno.writeTextFile(`${bus.socket}.lock`, JSON.stringify({ ...nameplate, version: "0.0.0" }));
  await bus.ok(REPORT);
  await old.closed;
  const second = await started(bus, bus.socket, old.pid);
  await bus.ok(["ping"]);
  await Deno.remove(bus.socket);
  await bus.ok(REPORT);
  await started(bus, bus.socket, second);
  await bus.ok(["ping"]);
  assert.ok(!isAlive(second));
});
