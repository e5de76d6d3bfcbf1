import assert from "node:assert/strict";
import { join } from "node:path";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox, writeExecutable } from "../support/e2e.ts";

async function installAgents(bus: Sandbox) {
  const script = '#!/bin/sh\necho "<${0##*/}|$MUXBUS_ID|$PWD|$*>"\n';
  for (const name of ["claude", "codex"]) await writeExecutable(join(bus.bin, name), script);
}

e2e("resume starts a dead agent in its session, under its name and in its directory", async (bus) => {
  await installAgents(bus);
  const [id, cwd] = [`shop/it's "a" $name`, join(bus.cwd, `it's a "dir" $HOME`)];
  await Deno.mkdir(cwd);
  const tmux = await bus.tmux();
  const report = ["--state", "done", "--session", "s-1", "--cwd", cwd];
  const agent = await FakeAgent.named(bus, tmux, id, { report }, { inShell: true });
  const early = await bus.run(["resume", "--id", id]);
  assert.deepEqual([early.code, await agent.received()], [1, ""]);
  assert.match(early.stderr, /not a shell/);

  await agent.crash();
  assert.match((await bus.ok(["resume", "--id", id])).stdout, /^resume sent to %1: .*claude --resume s-1\n$/);
  await tmux.waitFor(agent.pane, `<claude|${id}|${cwd}|--resume s-1>`);
  assert.equal((await bus.json(["get", "--id", id])).result.state, "unknown");

  await tmux.run("kill-pane", "-t", agent.pane);
  await bus.ok(["resume", "--id", id, "--pane", "%0", "--agent", "codex"], { env: await tmux.envOf("%0") });
  await tmux.waitFor("%0", `<codex|${id}|${cwd}|resume --no-daemon s-1>`);
  assert.equal((await bus.json(["get", "--id", id])).result.pane, "%0");
});

e2e("resume starts no second program beside one that is only suspended, unless forced", async (bus) => {
  await installAgents(bus);
  const tmux = await bus.tmux();
  const report = ["--state", "done", "--session", "s-1"];
  const agent = await FakeAgent.named(bus, tmux, "ada", { report }, { inShell: true });
  Deno.kill(agent.pid, "SIGSTOP");
  await tmux.waitFor(agent.pane, /Stopped[^]*\$$/);
  const { code, stderr } = await bus.run(["resume", "--id", "ada"]);
  assert.match(stderr, /only suspended.*`fg`/);
  assert.deepEqual([code, (await bus.json(["get", "--id", "ada"])).result.state], [1, "done"]);
  await bus.ok(["resume", "--id", "ada", "--force"]);
  await tmux.waitFor(agent.pane, "|--resume s-1>");
  Deno.kill(agent.pid, "SIGKILL");
});

e2e("resume says so when the directory has gone, and starts the agent where the shell is", async (bus) => {
  await installAgents(bus);
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  await bus.ok(["report", "--id", "ada", "--state", "ended", "--session", "s", "--cwd", `${bus.cwd}/removed`], { env });
  assert.match((await bus.ok(["resume", "--id", "ada"])).stderr, /removed is no longer a directory/);
  await tmux.waitFor(tmux.pane, `<claude|ada|${bus.cwd}|--resume s>`);
});

e2e("resume names the first thing that is missing", async (bus) => {
  const cases: [string, string[] | undefined, RegExp][] = [
    ["a", undefined, /unknown agent/],
    ["b", ["--agent", "other"], /no session/],
    ["c", ["--agent", "other", "--session", "two words"], /session .* not safe/],
    ["d", ["--agent", "other", "--session", "s"], /resume syntax/],
    ["e", ["--session", "s"], /no pane/],
  ];
  await Promise.all(cases.map(async ([id, flags, reason]) => {
    if (flags) await bus.ok(["report", "--id", id, "--state", "ended", ...flags]);
    const { code, stderr } = await bus.run(["resume", "--id", id]);
    assert.equal(code, 1);
    assert.match(stderr, reason);
  }));
});
