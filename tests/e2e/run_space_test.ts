import assert from "node:assert/strict";
import { run } from "../../scripts/lib/run.ts";
import { onHerdr } from "../herdr/rig.ts";
import { e2e, isAlive, type Sandbox, TARGET, type Tmux, until } from "../support/e2e.ts";

const FLOW = `set -e
muxbus thread post 'from the command'
muxbus thread claim db
muxbus report --state idle
muxbus spawn --id worker -- sh -c 'muxbus thread post "from the worker"; touch posted; exec sleep 600'
until [ -e posted ]; do sleep 0.1; done
echo flow is ready
until [ -e finish ]; do sleep 0.1; done
exit 4`;

/** Starts the flow in a space. `finish` ends it and checks what is left of its thread. */
async function startFlow(bus: Sandbox, env: Record<string, string> = {}) {
  const flow = bus.spawn(["run", "--job", "flow", "--space", "--", "sh", "-c", FLOW], { env });
  await flow.waitFor("flow is ready");
  const thread = /has the thread (\S+)/.exec(flow.stderr)![1]!;
  const finish = async () => {
    Deno.writeTextFileSync(`${bus.cwd}/finish`, "");
    const { code, stderr } = await flow.exited;
    assert.equal(code, 4);
    assert.doesNotMatch(stderr, /warning/);
    const log: { Kind: string; Body: string }[] = await bus.json(["thread", "log", "--json", "--thread", thread]);
    assert.deepEqual(
      log.map(({ Kind, Body }) => Kind === "note" ? Body : Kind),
      ["from the command", "claim", "from the worker", "release"],
    );
    assert.match((await bus.run(["thread", "post", "--as", "pat", "--thread", thread, "late"])).stderr, /closed/);
  };
  return { thread, finish };
}

/** With no binary, a pane runs muxbus through Deno itself, which the sandbox's empty home leaves without its packages. */
async function sharePackages(tmux: Tmux) {
  if (TARGET === "binary") return;
  const { denoDir } = JSON.parse(await run(Deno.execPath(), ["info", "--json"]));
  await tmux.run("set-environment", "-g", "DENO_DIR", denoDir);
}

const mention = async (bus: Sandbox) => (await bus.ok(["thread", "post", "--as", "pat", "@flow hello"])).stderr;

e2e("a run's window holds what it spawns, takes no typing, and closes with its thread", async (bus) => {
  const tmux = await bus.tmux();
  await sharePackages(tmux);
  const { thread, finish } = await startFlow(bus, await tmux.envOf(tmux.pane));
  const panes = () => tmux.run("list-panes", "-a", "-F", "#{window_name} #{pane_id}");
  assert.match(await panes(), new RegExp(`%0\n${thread} %1\n${thread} %2$`));
  await tmux.waitFor("%1", "from the worker");
  assert.match(await mention(bus), /queued for flow/);
  assert.match((await bus.run(["send", "--id", "flow", "hello"])).stderr, /typed nothing/);
  const shell = await tmux.run("display-message", "-p", "-t", "%1", "#{pane_pid}");
  const follower = Number((await bus.sh(`ps -A -o pid= -o ppid= | awk '$2 == ${shell} { print $1 }'`)).stdout);
  assert.ok(isAlive(follower));
  await finish();
  assert.match(await panes(), /^\S+ %0$/);
  await until(() => !isAlive(follower), "the log's follower to end");
});

e2e("a run's window and what it spawns follow a relative state directory, not the server's", async (bus) => {
  const tmux = await bus.tmux();
  await sharePackages(tmux);
  await tmux.run("set-environment", "-g", "MUXBUS_STORE", "no-url");
  bus.env.MUXBUS_HOME = "near";
  const { finish } = await startFlow(bus, await tmux.envOf(tmux.pane));
  await tmux.waitFor("%1", "from the worker");
  await finish();
});

e2e("an agent that a hook reports from inside a run is not typed to in the run's window", async (bus) => {
  const tmux = await bus.tmux();
  const script = `echo '{"hook_event_name":"SessionStart","session_id":"s1"}' | muxbus hook; echo hooked; sleep 600`;
  const env = await tmux.envOf(tmux.pane);
  await bus.spawn(["run", "--job", "flow", "--space", "--", "sh", "-c", script], { env }).waitFor("hooked\n");
  assert.match(await mention(bus), /queued for flow/);
});

e2e("outside tmux, a run's space is on the default server, which it starts", async (bus) => {
  const windows = async () => (await bus.sh("tmux list-windows -a -F '#{window_name} #{window_panes}'")).stdout;
  try {
    const { thread, finish } = await startFlow(bus);
    // A server with no client has windows too small for two panes.
    assert.equal(await windows(), `${thread} 1\n${thread}-2 1\n`);
    await finish();
    assert.equal(await windows(), "");
  } finally {
    await bus.sh("tmux kill-server");
  }
});

e2e("a command that cannot start leaves no window behind", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const { code, stderr } = await bus.run(["run", "--job", "flow", "--space", "--", "no-such-program"], { env });
  assert.notEqual(code, 0);
  assert.match(stderr, /cannot run no-such-program/);
  assert.equal(await tmux.run("list-panes", "-a", "-F", "#{pane_id}"), "%0");
});

onHerdr("a run's herdr workspace holds what it spawns, takes no mention, and closes", async (herdr, bus) => {
  await sharePackages(herdr.tmux);
  const { thread, finish } = await startFlow(bus, herdr.envOf(herdr.bare()));
  assert.deepEqual(herdr.state().workspaces.map(({ label }) => label), ["shop", thread]);
  assert.deepEqual(herdr.state().panes.map(({ pane_id }) => pane_id), ["w1:p1", "w2:p1", "w2:p2"]);
  await herdr.terminals.waitFor(herdr.pane("w2:p1").screen, "from the worker");
  const writes = herdr.writes.length;
  assert.match(await mention(bus), /queued for flow/);
  await finish();
  assert.equal(herdr.writes.length, writes);
  assert.deepEqual(herdr.state().workspaces.map(({ label }) => label), ["shop"]);
});
