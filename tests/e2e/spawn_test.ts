import assert from "node:assert/strict";
import { join } from "node:path";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e } from "../support/e2e.ts";
import { withPeers } from "../support/socket.ts";

const SHOW = ["sh", "-c", 'printf "<%s>" "$MUXBUS_ID" "$PWD" "$@"; exec sleep 600', "sh"];

e2e("spawn keeps spaces and quotes in the name, directory, window and arguments", async (bus) => {
  const tmux = await bus.tmux();
  const env = { ...await tmux.envOf(tmux.pane), MUXBUS_ID: "lead" };
  const [id, dir, window] = [`shop/it's "a" #{name};`, `it's a "dir" #{pid};`, `my "win" #S`];
  const cwd = join(bus.cwd, dir);
  await Deno.mkdir(cwd);
  const args = ["two words", `'"`, "$HOME", ";", "end;", "", "--help"];
  const { stdout } = await bus.ok(["spawn", "--id", id, "--cwd", dir, "--window", window, "--", ...SHOW, ...args], {
    env,
  });
  assert.equal(stdout, "%1\n");
  await tmux.waitFor("%1", [id, cwd, ...args].map((word) => `<${word}>`).join(""));
  const { result } = await bus.json(["get", "--id", id]);
  assert.deepEqual([result.state, result.pane, result.cwd], ["unknown", "%1", cwd]);
  await withPeers(bus.socket, async (connect) => {
    const { lead, spawned } = await (await connect()).call("agent.get", { id, detail: true });
    assert.deepEqual([lead, spawned], ["lead", true]);
  });

  await bus.ok(["spawn", "--id", "b", "--window", window, "--", ...SHOW], { env });
  const beside = await bus.json(["spawn", "--id", "c", "--json", "--", ...SHOW], { env });
  assert.deepEqual(beside.result, { type: "spawned", id: "c", pane: "%3", cwd: bus.cwd });
  const panes = await tmux.run("list-panes", "-a", "-F", "#{pane_id} #{window_index} #{pane_active}");
  assert.deepEqual(panes.split("\n"), ["%0 0 1", "%3 0 0", "%1 1 1", "%2 1 0"]);
  assert.equal(await tmux.run("display", "-p", "-t", "%1", "#{window_name}"), window);
});

e2e("a name is taken while its agent lives, and its done does not pass to the next of that name", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const spawn = (command: string[]) => bus.run(["spawn", "--id", "ada", "--", ...command], { env });
  const agent = new FakeAgent(bus, tmux, { report: ["--state", "done"] });
  const rivals = await Promise.all([spawn(agent.argv), spawn(agent.argv)]);
  assert.deepEqual(rivals.map(({ code }) => code).sort(), [0, 1]);
  await agent.attach("%1");
  const taken = await spawn(SHOW);
  assert.equal(taken.code, 1);
  assert.match(taken.stderr, /ada is already running in pane %1/);

  const wait = ["wait", "--id", "ada", "--state", "done", "--timeout", "0.2"];
  await bus.ok(wait);
  await tmux.run("kill-pane", "-t", "%1");
  assert.equal((await spawn(SHOW)).stdout, "%2\n");
  assert.equal((await bus.run(wait)).code, 2);
});

e2e("a spawn that cannot work opens no pane and registers nobody", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const cases: [string[], number, RegExp][] = [
    [["--id", "a", "--", "no-such-program"], 127, /no such program/],
    [["--id", "a", "--cwd", "missing", "--", "sh"], 1, /not a directory/],
    [["--id", "%4", "--", "sh"], 2, /cannot be an agent's name/],
    [["--id", "a,b", "--", "sh"], 2, /comma/],
    [["--id", "a"], 1, /no command follows --/],
  ];
  await Promise.all(cases.map(async ([args, code, reason]) => {
    const result = await bus.run(["spawn", ...args], { env });
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stderr, reason);
  }));
  assert.equal(await tmux.run("list-panes", "-a", "-F", "#{pane_id}"), "%0");
  assert.deepEqual(await bus.json(["list", "--json"]), []);
});

e2e("outside tmux, spawn starts the default server, and the agent can be reached", async (bus) => {
  try {
    for (const [id, pane] of [["ada", "%0\n"], ["bob", "%1\n"]]) {
      assert.equal((await bus.ok(["spawn", "--id", id, "--", ...SHOW])).stdout, pane);
      await bus.ok(["wait", "--id", id, "--match", `<${id}>`, "--timeout", "30"]);
    }
  } finally {
    const socket = join(bus.env.TMUX_TMPDIR, `tmux-${Deno.uid()}`, "default");
    await bus.start(["tmux", "-S", socket, "kill-server"]).closed;
  }
});

e2e("an agent with no pane keeps its name while it works or its hooks report, and not once it rests", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const spawn = (id: string) => bus.run(["spawn", "--id", id, "--", ...SHOW], { env });
  for (const state of ["working", "blocked", "testing"]) {
    await bus.ok(["report", "--id", "ada", "--state", state, "--message", "mine"]);
    const { code, stderr } = await spawn("ada");
    assert.equal(code, 1);
    assert.match(stderr, /ada is already running; .*muxbus remove --id ada/);
    const { result } = await bus.json(["get", "--id", "ada"]);
    assert.deepEqual([result.state, result.message, result.pane], [state, "mine", null]);
  }
  await bus.ok(["hook", "--id", "bob"], { stdin: '{"hook_event_name":"SessionStart","session_id":"s1"}' });
  assert.match((await spawn("bob")).stderr, /bob is already running/);
  assert.equal(await tmux.run("list-panes", "-a", "-F", "#{pane_id}"), "%0");

  await bus.ok(["report", "--id", "ada", "--state", "done"]);
  assert.equal((await spawn("ada")).stdout, "%1\n");
});

e2e("agents that are spawned together get usable panes, in further windows once one is full", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  await Promise.all([..."abcde"].map((id) => bus.ok(["spawn", "--id", id, "--", ...SHOW], { env })));
  const panes = await tmux.run("list-panes", "-a", "-F", "#{window_index} #{pane_width}x#{pane_height}");
  assert.deepEqual(panes.split("\n").sort(), ["0 100x24", "0 100x25", "0 99x24", "0 99x25", "1 100x50", "1 99x50"]);
  assert.equal(await tmux.run("display", "-p", "-t", "main:1", "#{window_name}"), "workers");
});

e2e("spawn --worktree makes or reuses a branch's worktree, and makes none for a spawn that is refused", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const spawn = (id: string, branch: string) =>
    bus.run(["spawn", "--id", id, `--worktree=${branch}`, "--json", "--", ...SHOW], { env });
  assert.match((await spawn("a", "fix")).stderr, /--worktree needs a repository/);
  await bus.sh(
    "git init -q && git -c user.name=T -c user.email=t@t commit -q --allow-empty -m Begin && git branch old",
  );
  for (const [id, branch] of [["a", "fix/login"], ["b", "fix/login"], ["c", "old"]] as const) {
    const { pane, cwd } = JSON.parse((await spawn(id, branch)).stdout).result;
    assert.equal(cwd, `${bus.cwd}.worktrees/${branch}`);
    await tmux.waitFor(pane, `<${id}><${cwd}>`);
    assert.equal((await bus.sh("git branch --show-current", { cwd })).stdout, `${branch}\n`);
  }
  assert.match((await spawn("a", "other")).stderr, /already running/);
  for (const branch of ["", "-f", "../up", "two words"]) assert.equal((await spawn("d", branch)).code, 2, branch);

  await bus.ok(["stop", "--id", "c", "--force"]);
  assert.equal((await bus.sh("git worktree list")).stdout.trim().split("\n").length, 3);
  await Deno.remove(`${bus.cwd}.worktrees/old`, { recursive: true });
  assert.match((await spawn("c", "old")).stderr, /has been removed.*git worktree prune/);
});
