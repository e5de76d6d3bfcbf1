import assert from "node:assert/strict";
import { join } from "node:path";
import { onHerdr } from "../herdr/rig.ts";
import { e2e, type Sandbox, type Tmux, until, writeExecutable } from "../support/e2e.ts";

type Env = Record<string, string | undefined>;

// It moves first, so that a relative path would lead it astray.
const REPORT = 'cd "$HOME" && muxbus report --state done --message here';
const AGENT = ["sh", "-c", `${REPORT}; exec sleep 600`];

/** Starts a daemon with a store of its own. Returns the variables that name that store, and its socket. */
async function otherBus(bus: Sandbox, name: string) {
  const [env, socket] = [{ MUXBUS_HOME: join(bus.root, name) }, join(bus.cwd, `${name}.sock`)];
  await bus.spawn(["--socket", socket, "serve"], { env }).waitFor("listening");
  return { env, socket };
}

/** Makes every later pane of a server name a bus that nobody means. */
async function misleadPanes(bus: Sandbox, tmux: Tmux) {
  const { env, socket } = await otherBus(bus, "wrong");
  const wrong = { MUXBUS_STORE: "no-url", MUXBUS_HOST: "wrong", MUXBUS_SOCKET: socket, HERDLET_SOCKET: socket };
  for (const [name, value] of Object.entries({ ...env, ...wrong })) {
    await tmux.run("set-environment", "-g", name, value);
  }
}

async function agentsOf(bus: Sandbox, env: Env = {}): Promise<string[]> {
  const agents: Record<string, string>[] = await bus.json(["list", "--json"], { env });
  return agents.map(({ id, state }) => `${id} ${state}`).sort();
}

async function untilDone(bus: Sandbox, id: string, env: Env = {}) {
  await bus.ok(["wait", "--id", id, "--state", "done", "--timeout", "60"], { env });
}

e2e("spawn registers and starts an agent on the bus of a named socket, whatever the server names", async (bus) => {
  const [tmux, named] = [await bus.tmux(), await otherBus(bus, "named")];
  const env = await tmux.envOf(tmux.pane);
  await misleadPanes(bus, tmux);
  const ways: [string, string[], Env][] = [
    ["flag", ["--socket", "named.sock"], {}],
    ["variable", [], { MUXBUS_SOCKET: "named.sock" }],
    ["legacy", [], { HERDLET_SOCKET: named.socket }],
  ];
  for (const [id, flags, more] of ways) {
    await bus.ok([...flags, "spawn", "--id", id, "--", ...AGENT], { env: { ...env, ...more } });
    await untilDone(bus, id, named.env);
  }
  const again = await bus.run(["--socket", named.socket, "spawn", "--id", "flag", "--", ...AGENT], { env });
  assert.match(again.stderr, /flag is already running in pane %1/);
  assert.deepEqual(await agentsOf(bus), []);

  await bus.ok(["spawn", "--id", "plain", "--", ...AGENT], { env });
  await untilDone(bus, "plain");
  assert.deepEqual(await agentsOf(bus, named.env), ["flag done", "legacy done", "variable done"]);
});

e2e("a server that spawn starts hands later panes no relative path, and not its --socket", async (bus) => {
  const global = async () => (await bus.sh("tmux show-environment -g")).stdout;
  try {
    await bus.ok(["--socket", "s.sock", "spawn", "--id", "ada", "--", ...AGENT], { env: { MUXBUS_HOME: "near" } });
    await untilDone(bus, "ada", { MUXBUS_HOME: "near" });
    assert.deepEqual((await global()).match(/^MUXBUS_.*/gm), [`MUXBUS_HOME=${bus.cwd}/near`]);
  } finally {
    await bus.sh("tmux kill-server");
  }
});

e2e("resume starts an agent on the caller's bus, and prints only what differs from the default one", async (bus) => {
  await writeExecutable(join(bus.bin, "claude"), `#!/bin/sh\n${REPORT}\n`);
  const [tmux, named] = [await bus.tmux(), await otherBus(bus, "named")];
  await misleadPanes(bus, tmux);
  const ways: [string, Env, string][] = [
    ["default", { MUXBUS_HOME: "" }, ""],
    ["home", { MUXBUS_HOME: "near" }, `MUXBUS_HOME=${bus.cwd}/near `],
    ["host", { MUXBUS_HOME: "", MUXBUS_HOST: "desk" }, "MUXBUS_HOST=desk "],
    [
      "socket",
      { MUXBUS_HOME: "", MUXBUS_SOCKET: "named.sock" },
      `MUXBUS_SOCKET=${named.socket} HERDLET_SOCKET=${named.socket} `,
    ],
  ];
  for (const [id, more, shown] of ways) {
    const pane = await tmux.run("new-window", "-d", "-P", "-F", "#{pane_id}", "exec sh");
    await until(async () => await tmux.capture(pane) !== "", "a prompt");
    const env = { ...await tmux.envOf(pane), ...more };
    await bus.ok(["report", "--id", id, "--state", "ended", "--session", "s", "--pane", pane], { env });
    const { stdout } = await bus.ok(["resume", "--id", id], { env });
    assert.equal(stdout, `resume sent to ${pane}: ${shown}MUXBUS_ID=${id} claude --resume s\n`);
    await untilDone(bus, id, env);
  }
});

e2e(
  "spawn and resume leave HERDLET_SOCKET unset, since herdlet's clients take an empty one for a path",
  async (bus) => {
    await writeExecutable(
      join(bus.bin, "claude"),
      '#!/bin/sh\nmuxbus report --state done --message "${HERDLET_SOCKET-unset}"\nexec sleep 600\n',
    );
    const tmux = await bus.tmux();
    const env = await tmux.envOf(tmux.pane);
    await bus.ok(["spawn", "--id", "spawned", "--", "claude"], { env });
    await bus.ok(["report", "--id", "resumed", "--state", "ended", "--session", "s", "--pane", tmux.pane], { env });
    await bus.ok(["resume", "--id", "resumed"], { env });
    // A tmux session has an environment of its own, beside the server's.
    await tmux.run("set-environment", "-t", tmux.pane, "HERDLET_SOCKET", (await otherBus(bus, "wrong")).socket);
    await bus.ok(["spawn", "--id", "misled", "--", "claude"], { env });
    for (const [id, message] of [["spawned", "unset"], ["resumed", "unset"], ["misled", null]] as const) {
      await untilDone(bus, id);
      assert.equal((await bus.json(["get", "--id", id])).result.message, message, id);
    }
  },
);

onHerdr("spawn in herdr leaves HERDLET_SOCKET unset too", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  const line = 'echo "${HERDLET_SOCKET-unset}" > seen; exec sleep 600';
  await bus.ok(["spawn", "--id", "ada", "--", "sh", "-c", line], { env });
  assert.equal(await until(() => Deno.readTextFileSync(join(bus.cwd, "seen")), "the program"), "unset\n");
});

e2e("the command of run and of thread with stays on the bus when it changes directory", async (bus) => {
  const named = await otherBus(bus, "named");
  for (const wrapper of [["run", "--job", "job"], ["thread", "with", "db", "--ttl", "1m"]]) {
    const line = [...wrapper, "--", "sh", "-c", REPORT];
    await bus.ok(["--socket", "named.sock", ...line], { env: { MUXBUS_ID: "ada" } });
    await bus.ok(line, { env: { MUXBUS_ID: "ada", MUXBUS_HOME: "near" } });
  }
  assert.deepEqual(await agentsOf(bus, named.env), ["ada done", "job done"]);
  assert.deepEqual(await agentsOf(bus, { MUXBUS_HOME: "near" }), ["ada done", "job done"]);
  assert.deepEqual(await agentsOf(bus), []);
});

e2e("the command that notifies stays on the bus, whether the asker or the daemon runs it", async (bus) => {
  const MUXBUS_NOTIFY = 'cd "$HOME" && echo "$MUXBUS_HOME $MUXBUS_SOCKET" > "$MUXBUS_NOTIFY_AGENT"';
  const ask = (as: string, env: Env) =>
    bus.ok(["--socket", "s.sock", "thread", "ask", "--as", as, "may I?"], { env: { MUXBUS_HOME: "near", ...env } });
  await bus.spawn(["--socket", "s.sock", "serve"], { env: { MUXBUS_HOME: "near", MUXBUS_NOTIFY } }).waitFor(
    "listening",
  );
  await ask("ada", { MUXBUS_NOTIFY });
  await ask("bob", {});
  for (const name of ["ada", "bob"]) {
    const seen = await until(() => Deno.readTextFile(join(bus.home, name)).catch(() => ""), `${name}'s notification`);
    assert.equal(seen, `${bus.cwd}/near ${bus.cwd}/s.sock\n`);
  }
});
