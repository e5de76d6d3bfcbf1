import assert from "node:assert/strict";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import type { ModelPane } from "../herdr/model.ts";
import { onHerdr, onStandIn } from "../herdr/rig.ts";
import { installIdleProgram } from "../herdr/server.ts";
import type { StandIn } from "../herdr/stand_in.ts";
import { quote, type Sandbox, until } from "../support/e2e.ts";

const BRIEF = "a real herdr is in that state only for a moment";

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
  herdr.move(pane, "other");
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
  herdr.forget(pane);
  const { code, stdout } = await wait.closed;
  assert.deepEqual([code, JSON.parse(stdout).error.code], [1, "gone"]);

  await installIdleProgram(bus, "claude");
  await bus.ok(["resume", "--id", "builder"]);
  await herdr.terminals.waitFor(pane.screen, "builder got --resume s-1");
  herdr.detect(pane);
  await bus.ok(["wait", "--id", "builder", "--state", "idle"]);
  assert.deepEqual(await states(bus), { builder: "idle" });
});

onHerdr("send --wait sees a turn too brief to be polled, and peek shows the screen", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  const agent = await herdr.start({ name: "builder" });
  herdr.setStatus(agent, "working", "idle");
  assert.equal(herdr.agentIn(agent)!.agent_status, "done");
  const send = bus.spawn(["send", "--id", "builder", "--wait", "--", "--session"], { env });
  assert.deepEqual(await agent.fake.waitForPrompts(1), ["--session"]);
  assert.match((await bus.ok(["peek", "--id", "builder"])).stdout, /last prompt: --session/);
  const calls = herdr.calls.length;
  await until(() => herdr.calls.length >= calls + 2, "herdr to be asked again");
  assert.ok(send.running);
  herdr.setStatus(agent, "working", "idle");
  assert.equal(JSON.parse((await send.closed).stdout).result.state, "done");
});

onHerdr("a turn that herdr misses ends, but not while the screen shows work or nothing", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  const [slow, quick] = [await herdr.start({ name: "slow" }), await herdr.start({ name: "quick" })];
  const [boxless, blank] = [await herdr.start({ name: "boxless" }), await herdr.start({ name: "blank", kind: "amp" })];
  await bus.ok(["send", "--id", "boxless", "think"], { env });
  await boxless.fake.show({ plain: true });
  await bus.ok(["send", "--id", "blank", "think"], { env });
  await blank.fake.blank();
  await slow.fake.show({ busy: true });
  const first = bus.spawn(["send", "--id", "slow", "--wait", "think"], { env });
  await slow.fake.waitForPrompts(1);
  assert.equal((await bus.json(["send", "--id", "quick", "--wait", "one"], { env })).result.state, "done");
  await bus.ok(["send", "--id", "quick", "two"]);
  const { result } = await bus.json(["wait", "--id", "quick", "--state", "done"]);
  assert.deepEqual([result.state, result.already, quick.fake.prompts], ["done", false, ["one", "two"]]);

  assert.ok(first.running);
  assert.deepEqual(await states(bus), { slow: "working", quick: "done", boxless: "working", blank: "working" });
  await boxless.fake.show({});
  await blank.fake.show({});
  await bus.ok(["wait", "--id", "boxless,blank", "--state", "done", "--all"]);
  await slow.fake.show({});
  assert.equal(JSON.parse((await first.closed).stdout).result.state, "done");
  assert.deepEqual(await states(bus), { slow: "done", quick: "done", boxless: "done", blank: "done" });
});

onHerdr("an agent keeps its record and its waiters through a move and a live handoff", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  const agent = await herdr.start({ status: "working" });
  assert.deepEqual(await states(bus, env), { "w1:p2": "working" });
  const wait = bus.spawn(["wait", "--id", "w1:p2", "--state", "done"]);
  herdr.move(agent, "other");
  await herdr.handOff();
  await herdr.recognise(agent);
  assert.equal(JSON.parse((await wait.closed).stdout).result.state, "done");
  assert.deepEqual(await states(bus), { "w1:p2": "done" });
  await bus.ok(["send", "--id", "w1:p2", "go on"]);
  assert.deepEqual(agent.fake.prompts, ["go on"]);
});

/** A working agent whose job has another process first, which an agent with no kind must not be taken for. */
async function workingBehindCat(herdr: StandIn, bus: Sandbox) {
  const env = herdr.envOf(herdr.bare());
  const fake = herdr.fakeAgent();
  const pane = await herdr.shell({}, `sh -c ${quote(`cat | ${fake.line} </dev/tty`)}`);
  await fake.attach(pane.screen);
  herdr.detect(pane, { name: "ada", status: "working" });
  assert.deepEqual(await states(bus, env), { ada: "working" });
  return { env, pane };
}

const DOUBTS: Record<string, (herdr: StandIn, pane: ModelPane) => void> = {
  "lists it with no kind": (_, pane) => pane.agent!.kind = undefined,
  "does not list it": (herdr, pane) => herdr.forget(pane),
  "tells the process of no other pane": (herdr, pane) =>
    herdr.fault = (args) => args[1] === "process-info" && !args.includes(pane.id) ? "pane_not_found" : undefined,
};

for (const [doubt, cause] of Object.entries(DOUBTS)) {
  onStandIn(`an agent keeps its record while herdr, after a handoff, ${doubt}`, BRIEF, async (herdr, bus) => {
    const { env, pane } = await workingBehindCat(herdr, bus);
    void herdr.handOff();
    pane.agent!.status = "unknown";
    cause(herdr, pane);
    herdr.bare({ name: "bob" });
    assert.deepEqual(await states(bus, env), { ada: "working", bob: "idle" });
    herdr.detect(pane, { name: "ada" });
    await bus.ok(["wait", "--id", "ada", "--state", "done"]);
    assert.deepEqual(await states(bus), { ada: "done", bob: "idle" });
  });
}

onStandIn("an agent whose process herdr does not tell after a handoff holds up no other", BRIEF, async (herdr, bus) => {
  const { env, pane } = await workingBehindCat(herdr, bus);
  herdr.fault = (args) => args[1] === "process-info" && args.includes(pane.id) ? "lost" : undefined;
  void herdr.handOff();
  herdr.detect(pane, { name: "ada", status: "working" });
  await herdr.start({ name: "bob" });
  assert.deepEqual(await states(bus, env), { ada: "gone", bob: "idle" });
  herdr.fault = undefined;
  assert.deepEqual(await states(bus, env), { ada: "working", bob: "idle" });
});

onStandIn("a program in front of a suspended agent does not pass for that agent", BRIEF, async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  const [pane, fake] = [await herdr.shell(), herdr.fakeAgent()];
  await herdr.terminals.write(pane.screen, `${fake.line}\r`);
  await fake.attach(pane.screen);
  herdr.detect(pane, { name: "ada" });
  assert.deepEqual(await states(bus, env), { ada: "idle" });

  Deno.kill(fake.pid, "SIGSTOP");
  await herdr.terminals.waitFor(pane.screen, "Stopped");
  await herdr.terminals.write(pane.screen, "cat -n; echo cat has left with $?\rone\r");
  await herdr.terminals.waitFor(pane.screen, /1\s+one/);
  pane.agent = { name: "ada", status: "unknown", seq: herdr.model.nextChange() };
  assert.deepEqual(await states(bus, env), { ada: "idle" });
  await herdr.terminals.write(pane.screen, "\x04");
  await herdr.terminals.waitFor(pane.screen, "cat has left with 0");
  herdr.forget(pane);
  assert.deepEqual(await states(bus, env), { ada: "idle" });
  Deno.kill(fake.pid, "SIGKILL");
});

onHerdr("an agent that reports for itself is reached after a move and a live handoff", async (herdr, bus) => {
  const agent = await herdr.start({ status: "idle" });
  const env = { ...herdr.envOf(agent), MUXBUS_ID: "ada" };
  await bus.ok(["report", "--state", "idle", "--agent", "claude"], { env });
  assert.deepEqual(await states(bus, env), { ada: "idle" });
  herdr.move(agent, "other");
  await herdr.handOff();
  await herdr.recognise(agent);
  await bus.ok(["report", "--state", "done"], { env });
  assert.deepEqual(await states(bus), { ada: "done" });
  await bus.ok(["send", "--id", "ada", "go on"]);
  assert.deepEqual(agent.fake.prompts, ["go on"]);
});

onHerdr("an agent that herdr drops while it is suspended has not ended, and hears afterwards", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  const [pane, fake] = [await herdr.shell(), herdr.fakeAgent()];
  await herdr.terminals.write(pane.screen, `${fake.line}\r`);
  await fake.attach(pane.screen);
  await herdr.recognise(pane, { name: "ada" });
  assert.deepEqual(await states(bus, env), { ada: "idle" });

  Deno.kill(fake.pid, "SIGSTOP");
  await herdr.terminals.waitFor(pane.screen, "Stopped");
  herdr.forget(pane);
  await until(() => !herdr.agentIn(pane), () => `herdr to drop ${JSON.stringify(herdr.agentIn(pane))}`);
  assert.match((await bus.ok(["thread", "post", "--as", "pat", "@ada go on"], { env })).stderr, /queued for ada/);
  assert.deepEqual([await states(bus), herdr.writes], [{ ada: "idle" }, []]);

  await herdr.terminals.write(pane.screen, "fg\r");
  await until(() => tryProcessInfo(fake.pid)?.stopped === false, "the agent to go on");
  await fake.show({});
  await herdr.recognise(pane);
  assert.match((await fake.waitForPrompts(1))[0]!, /@ada go on/);

  Deno.kill(fake.pid, "SIGKILL");
  herdr.forget(pane);
  await until(async () => (await states(bus)).ada === "ended", "the agent to end");
});

onHerdr("a blocked herdr agent takes no text, and approve answers it", async (herdr, bus) => {
  const agent = await herdr.start({ name: "builder", status: "blocked", scene: { menu: ["Yes", "No"] } });
  const refused = await bus.run(["send", "--id", "builder", "hello"], { env: herdr.envOf(herdr.bare()) });
  assert.match(refused.stderr, /typed nothing to builder: it is blocked/);
  assert.equal(await agent.fake.received(), "");

  const approve = bus.spawn(["approve", "--id", "builder", "--wait"]);
  await until(() => agent.fake.answers.length > 0, () => `an answer from ${approve}`);
  herdr.setStatus(agent, "working", "idle");
  assert.match((await approve.closed).stdout, /^state: done\n/);
  assert.deepEqual(agent.fake.answers, ["1"]);
});

onHerdr("spawn starts an agent in a herdr tab, and herdr's word keeps its record current", async (herdr, bus) => {
  const fake = herdr.fakeAgent();
  const args = ["spawn", "--id", "Shop/QA", "--window", "tests", "--", ...fake.argv];
  const pane = herdr.pane((await bus.ok(args, { env: herdr.envOf(herdr.bare()) })).stdout.trim());
  await fake.attach(pane.screen);
  assert.equal(herdr.state().tabs.find(({ tab_id }) => tab_id === pane.tab)!.label, "tests");
  await herdr.recognise(pane);
  await bus.ok(["wait", "--id", "Shop/QA", "--state", "idle"]);
  await bus.ok(["send", "--id", "Shop/QA", "begin"]);
  assert.deepEqual(fake.prompts, ["begin"]);
  herdr.setStatus(pane, "blocked");
  assert.deepEqual(await states(bus), { "Shop/QA": "blocked" });
});
