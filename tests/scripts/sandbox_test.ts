import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { e2e, isAlive, Sandbox, until } from "../support/e2e.ts";

e2e("a sandbox passes on none of the caller's variables", async (bus) => {
  const { stdout } = await bus.start(["env"], { env: { EXTRA: "1", TZ: undefined } }).closed;
  const names = stdout.trim().split("\n").map((line) => line.split("=")[0]).sort();
  assert.deepEqual(names, ["EXTRA", "HOME", "LANG", "MUXBUS_HOME", "PATH", "SHELL", "TERM", "TMPDIR", "TMUX_TMPDIR"]);
});

e2e("a script's input, output and exit code come through", async (bus) => {
  assert.deepEqual(await bus.sh("cat; echo no >&2; exit 3", { stdin: "é" }), { code: 3, stdout: "é", stderr: "no\n" });
});

e2e("envOf matches what a pane sees, before and after a restart", async (bus) => {
  const tmux = await bus.tmux();
  const pane = await tmux.newPane();
  const env = await tmux.envOf(pane);
  await tmux.type(pane, 'echo "$TMUX $TMUX_PANE $PATH";');
  await tmux.waitFor(pane, `${env.TMUX} ${env.TMUX_PANE} ${bus.env.PATH}`);
  await tmux.restart();
  assert.equal(await tmux.newWindow("cat"), pane);
  assert.notEqual((await tmux.envOf(pane)).TMUX, env.TMUX);
});

Deno.test("teardown ends children, panes and the daemon, and removes the files", async () => {
  const bus = await Sandbox.create();
  const pids: number[] = [];
  try {
    const parent = bus.start(["bash", "-c", "sleep 600 & echo $!; wait"]);
    await parent.waitFor("\n");
    const tmux = await bus.tmux();
    await bus.sh(`mkdir "$MUXBUS_HOME"; set -m
      (exec -a "muxbus serve" sleep 600) >/dev/null 2>&1 & echo $! > "$MUXBUS_HOME/bus.sock.pid"`);
    pids.push(parent.pid, Number(parent.stdout), await until(() => bus.daemonPid(), "the stand-in daemon"));
    pids.push(...(await tmux.run("display-message", "-p", "#{pid} #{pane_pid}")).split(" ").map(Number));
    assert.ok(pids.every(isAlive));
  } finally {
    await bus.dispose();
  }
  await until(() => !pids.some(isAlive), "every process to end");
  assert.equal(existsSync(bus.root), false);
});
