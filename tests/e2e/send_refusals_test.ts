import assert from "node:assert/strict";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

async function assertRefused(bus: Sandbox, code: string, flags = ["--id", "ada"], env?: Record<string, string>) {
  const result = await bus.run(["send", ...flags, "--json", "echo typed$((1 + 1))"], { env });
  assert.deepEqual([result.code, JSON.parse(result.stdout).error?.code], [1, code]);
  assert.match(result.stderr, /^muxbus: typed nothing to .*\n$/);
  assert.equal(result.stderr.includes("--force"), code !== "gone");
}

e2e("a blocked agent gets no byte, by name or by pane id, unless forced", async (bus) => {
  const tmux = await bus.tmux();
  const agent = await FakeAgent.named(bus, tmux, "ada", { report: ["--state", "blocked"] });
  await assertRefused(bus, "blocked");
  await assertRefused(bus, "blocked", ["--id", agent.pane], await tmux.envOf(tmux.pane));
  assert.equal(await agent.received(), "");
  await bus.ok(["send", "--id", "ada", "--force", "anyway"]);
  assert.deepEqual(agent.prompts, ["anyway"]);
});

e2e("a menu that no hook told of gets no byte, unless forced", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { menu: ["Yes", "No"] });
  await assertRefused(bus, "menu");
  assert.equal(await agent.received(), "");
  await bus.ok(["send", "--id", "ada", "--force", "--no-enter", "anyway"]);
  assert.match(await agent.received(), /anyway/);
});

e2e("a person's draft gets no byte, unless forced", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { draft: "I was saying" });
  await assertRefused(bus, "draft");
  assert.equal(await agent.received(), "");
  await bus.ok(["send", "--id", "ada", "--force", " this"]);
  assert.deepEqual(agent.prompts, ["I was saying this"]);
});

e2e("the shell that an agent has exited to gets no byte, unless forced", async (bus) => {
  const tmux = await bus.tmux();
  const agent = await FakeAgent.named(bus, tmux, "ada", {}, { inShell: true });
  await agent.crash();
  const before = await tmux.capture(agent.pane);
  await assertRefused(bus, "shell");
  // The shell echoes in order, so any earlier byte would show before this line.
  await tmux.type(agent.pane, "echo fence");
  assert.equal(await tmux.waitFor(agent.pane, "\nfence\n$"), `${before} echo fence\nfence\n$`);
  await bus.ok(["send", "--id", "ada", "--force", "echo forced$((1 + 1))"]);
  await tmux.waitFor(agent.pane, "forced2");
});

e2e("the agent that follows a dead one in its pane gets neither its text nor its answer", async (bus) => {
  const tmux = await bus.tmux();
  const report = ["--state", "idle", "--agent", "claude"];
  const first = new FakeAgent(bus, tmux, { report }).posingAs("claude");
  await tmux.type(tmux.pane, `MUXBUS_ID=ada ${first.line}`);
  await (await first.attach(tmux.pane)).crash();
  const second = new FakeAgent(bus, tmux, { report }).posingAs("claude");
  await tmux.type(tmux.pane, `clear; MUXBUS_ID=bob ${second.line}`);
  await second.attach(tmux.pane);
  await assertRefused(bus, "not_foreground");
  await second.show({ menu: ["Yes", "No"] });
  assert.match((await bus.run(["approve", "--id", "ada"])).stderr, /it has ended, and its pane now belongs to bob/);
  assert.equal(await second.received(), "");
});

e2e("an agent that is started again gets its text, whoever had the pane before it", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(await tmux.newWindow());
  for (const [id, state] of [["earlier", "done"], ["ada", "ended"]]) {
    await bus.ok(["report", "--id", id, "--state", state, "--agent", "claude", "--pane", tmux.pane], { env });
  }
  const agent = new FakeAgent(bus, tmux).posingAs("claude");
  await tmux.type(tmux.pane, agent.line);
  await agent.attach(tmux.pane);
  await bus.ok(["send", "--id", "ada", "hello"]);
  assert.deepEqual(agent.prompts, ["hello"]);
});

e2e("a coding agent that was reported from outside with no kind is not taken for a shell", async (bus) => {
  const tmux = await bus.tmux();
  const agent = new FakeAgent(bus, tmux).posingAs("claude");
  await tmux.type(tmux.pane, agent.line);
  await agent.attach(tmux.pane);
  const env = await tmux.envOf(await tmux.newWindow());
  await bus.ok(["report", "--id", "ada", "--state", "idle", "--pane", agent.pane], { env });
  await bus.ok(["send", "--id", "ada", "hello"]);
  assert.deepEqual(agent.prompts, ["hello"]);
  await agent.show({ plain: true });
  await bus.ok(["report", "--id", "ada", "--state", "done", "--pane", agent.pane], { env });
  await assertRefused(bus, "no_input_box");
  Deno.kill(agent.pid, "SIGSTOP");
  await tmux.waitFor(agent.pane, /Stopped[^]*\$$/);
  await assertRefused(bus, "shell");
  assert.match((await bus.run(["approve", "--id", "ada"])).stderr, /typed nothing/);
  Deno.kill(agent.pid, "SIGKILL");
});

e2e("a pane that took the id after a server restart gets no byte, even if forced", async (bus) => {
  const tmux = await bus.tmux();
  const old = await FakeAgent.named(bus, tmux, "ada");
  await tmux.restart();
  const stranger = await FakeAgent.start(bus, tmux);
  assert.equal(stranger.pane, old.pane);
  const env = await tmux.envOf(tmux.pane);
  await assertRefused(bus, "gone");
  await assertRefused(bus, "gone", ["--id", "ada", "--force"], env);
  for (const args of [["approve", "--force"], ["peek"], ["wait", "--match", "fake agent"]]) {
    const { code, stdout } = await bus.run([...args, "--id", "ada"], { env });
    assert.deepEqual([code, stdout.includes("fake agent")], [1, false], args[0]);
  }
  assert.equal(await stranger.received(), "");
});

e2e("a coding agent with an unknown screen is refused as such, and its hook still delivers a mention", async (bus) => {
  const tmux = await bus.tmux();
  const report = ["--state", "idle", "--agent", "claude"];
  const agent = await FakeAgent.named(bus, tmux, "ada", { plain: true, report });
  await assertRefused(bus, "no_input_box");
  const { stderr } = await bus.ok(["thread", "post", "--as", "pat", "@ada the port is 8123"]);
  assert.match(stderr, /queued for ada.*a screen that muxbus does not know of claude/);
  const stdin = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: "go on" });
  const env = { ...await tmux.envOf(agent.pane), MUXBUS_ID: "ada" };
  assert.match((await bus.ok(["hook"], { stdin, env })).stdout, /the port is 8123/);
  assert.equal(await agent.received(), "");
});
