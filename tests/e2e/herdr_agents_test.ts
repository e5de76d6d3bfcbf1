import assert from "node:assert/strict";
import { onHerdr } from "../herdr/stand_in.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { type Sandbox, until, writeExecutable } from "../support/e2e.ts";

async function states(bus: Sandbox, env?: Record<string, string>) {
  const agents = await bus.json(["list", "--json"], { env });
  return Object.fromEntries(agents.map(({ id, state }: Record<string, string>) => [id, state]));
}

onHerdr("herdr's agents are listed, and waited for from outside herdr too", async (herdr, bus) => {
  const pane = herdr.bare({ name: "builder", status: "working" });
  herdr.bare({ kind: "codex", status: "blocked" });
  assert.deepEqual(await states(bus), {});
  assert.deepEqual(herdr.calls, []);
  assert.deepEqual(await states(bus, herdr.envOf(herdr.bare())), { builder: "working", "w1:p2": "blocked" });

  const waits = ["done", "idle"].map((state) => bus.spawn(["wait", "--id", "builder", "--state", state]));
  herdr.move(pane, herdr.addWorkspace("other").id);
  const calls = herdr.calls.length;
  await until(() => herdr.calls.length >= calls + 4, "herdr to be asked again");
  assert.ok(waits.every((wait) => wait.running));
  Deno.kill(await until(() => bus.daemonPid(), "the daemon"), "SIGKILL");
  herdr.setStatus(pane, "idle");
  for (const wait of waits) assert.equal(JSON.parse((await wait.closed).stdout).result.state, "done");
});

onHerdr("a wait for a herdr agent ends when it exits, and resume brings it back", async (herdr, bus) => {
  const pane = await herdr.shell();
  herdr.detect(pane, { name: "builder", status: "working", session: "s-1" });
  await states(bus, herdr.envOf(pane));
  const wait = bus.spawn(["wait", "--id", "builder", "--state", "done"]);
  pane.agent = undefined;
  const { code, stdout } = await wait.closed;
  assert.deepEqual([code, JSON.parse(stdout).error.code], [1, "gone"]);

  await writeExecutable(`${bus.bin}/claude`, '#!/bin/sh\necho "$MUXBUS_ID got $*"\n');
  await bus.ok(["resume", "--id", "builder"]);
  await herdr.tmux.waitFor(pane.screen, "builder got --resume s-1");
  herdr.detect(pane);
  assert.deepEqual(await states(bus), { builder: "idle" });
});

onHerdr("send --wait sees a turn too brief to be polled, and peek shows the screen", async (herdr, bus) => {
  const agent = await herdr.start({ name: "builder", status: "done" });
  const env = herdr.envOf(herdr.bare());
  const send = bus.spawn(["send", "--id", "builder", "--wait", "--", "--session"], { env });
  assert.deepEqual(await agent.fake.waitForPrompts(1), ["--session"]);
  assert.match((await bus.ok(["peek", "--id", "builder"])).stdout, /last prompt: --session/);
  const calls = herdr.calls.length;
  await until(() => herdr.calls.length >= calls + 2, "herdr to be asked again");
  assert.ok(send.running);
  herdr.setStatus(agent, "working", "idle");
  assert.equal(JSON.parse((await send.closed).stdout).result.state, "done");
});

onHerdr("a blocked herdr agent takes no text, and approve answers it", async (herdr, bus) => {
  const agent = await herdr.start({ name: "builder", status: "blocked", scene: { menu: ["Yes", "No"] } });
  const refused = await bus.run(["send", "--id", "builder", "hello"], { env: herdr.envOf(herdr.bare()) });
  assert.match(refused.stderr, /typed nothing to builder: it is blocked/);
  assert.equal(await agent.fake.received(), "");

  const approve = bus.spawn(["approve", "--id", "builder", "--wait"]);
  await until(() => agent.fake.answers.length > 0, "the answer");
  herdr.setStatus(agent, "working", "done");
  assert.match((await approve.closed).stdout, /^state: done\n/);
  assert.deepEqual(agent.fake.answers, ["1"]);
});

onHerdr("spawn starts an agent in a herdr tab, and herdr's word keeps its record current", async (herdr, bus) => {
  const fake = new FakeAgent(bus, herdr.tmux);
  const args = ["spawn", "--id", "Shop/QA", "--window", "tests", "--", ...fake.argv];
  const pane = herdr.pane((await bus.ok(args, { env: herdr.envOf(herdr.bare()) })).stdout.trim());
  await fake.attach(pane.screen);
  assert.equal(herdr.tabs.find(({ id }) => id === pane.tab)!.label, "tests");
  herdr.detect(pane);
  await bus.ok(["wait", "--id", "Shop/QA", "--state", "idle"]);
  await bus.ok(["send", "--id", "Shop/QA", "begin"]);
  assert.deepEqual(fake.prompts, ["begin"]);
  assert.deepEqual(await states(bus), { "Shop/QA": "idle" });
});
