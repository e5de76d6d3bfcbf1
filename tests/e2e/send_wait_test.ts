import assert from "node:assert/strict";
import type { Report } from "../../src/agents/registry/agent.ts";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { blankMemory } from "../../src/agents/registry/session_memory.ts";
import { openStore } from "../../src/store/store.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Process, type Sandbox } from "../support/e2e.ts";

function send(bus: Sandbox, text: string, ...flags: string[]) {
  return bus.spawn(["send", "--id", "ada", "--wait", ...flags, text]);
}

/** The state and message that ended a sender's wait. */
async function endOf(sender: Process) {
  const { code, stdout } = await sender.closed;
  assert.equal(code, 0, String(sender));
  const { state, message } = JSON.parse(stdout).result;
  return `${state}: ${message}`;
}

/** Reports as a hook does, which can tell a turn's prompt. */
async function hook(bus: Sandbox, report: Partial<Report>) {
  const store = openStore(bus.env);
  await openRegistry(store, bus.env).reports.submit({ id: "ada", memory: blankMemory(), ...report }).finally(() =>
    store.close()
  );
}

e2e("send --wait does not return on the done from before", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", {
    report: ["--state", "done", "--message", "old"],
  });
  const sender = send(bus, "next");
  await agent.waitForPrompts(1);
  await agent.report("done", "--message", "new");
  assert.equal(await endOf(sender), "done: new");
  const late = await send(bus, "again", "--timeout", "0.2").closed;
  assert.deepEqual([late.code, agent.prompts], [2, ["next", "again"]]);
});

e2e("send --wait does not return on the end of the turn that was running", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { report: ["--state", "working"], busy: true });
  const sender = send(bus, "next");
  await agent.waitForPrompts(1);
  await agent.report("done", "--message", "earlier");
  await agent.report("working");
  await agent.report("blocked", "--message", "ours");
  assert.equal(await endOf(sender), "blocked: ours");
});

e2e("send --wait does not take a new agent's first idle for the end of a turn", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { report: ["--state", "unknown"] });
  const sender = send(bus, "first");
  await agent.waitForPrompts(1);
  await agent.report("idle", "--message", "ready");
  await agent.report("working");
  await agent.report("idle", "--message", "ours");
  assert.equal(await endOf(sender), "idle: ours");
});

e2e("senders to an agent without hooks each return at the end of their own turn", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada");
  const senders: Record<string, Process> = { one: send(bus, "one"), two: send(bus, "two") };
  for (const turn of [0, 1]) {
    const prompt = (await agent.waitForPrompts(turn + 1))[turn]!;
    const impatient = await send(bus, "three", "--timeout", "0.1", "--json").closed;
    assert.deepEqual([impatient.code, JSON.parse(impatient.stdout).error.code], [1, "busy"]);
    await agent.report("done", "--message", prompt);
    assert.equal(await endOf(senders[prompt]!), `done: ${prompt}`);
  }
  assert.equal(agent.prompts.length, 2);
});

e2e("two senders to a hooked agent each return at the end of their own turn", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada");
  await hook(bus, { state: "done", agent: "claude" });
  const senders: Record<string, Process> = { one: send(bus, "one"), two: send(bus, "two") };
  for (const prompt of await agent.waitForPrompts(2)) {
    await hook(bus, { state: "working", prompt });
    await hook(bus, { state: "done", message: prompt });
    assert.equal(await endOf(senders[prompt]!), `done: ${prompt}`);
  }
});

e2e("send --wait returns after a text that no hook tells of, and not with the done from before", async (bus) => {
  await Promise.all(["/compact", "!ls", ""].map(async (text, index) => {
    const id = `agent${index}`;
    await FakeAgent.named(bus, await bus.tmux(), id);
    await hook(bus, { id, state: "done", agent: "claude" });
    const sender = bus.spawn(["send", "--id", id, "--wait", "--timeout", "30", text]);
    assert.match(await endOf(sender), /^idle/);
  }));
});

e2e("send --wait ends with gone when a hooked agent dies in the turn", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", {}, { inShell: true });
  await hook(bus, { state: "idle", agent: "claude" });
  const sender = send(bus, "work", "--json", "--timeout", "15");
  await agent.waitForPrompts(1);
  await hook(bus, { state: "working", prompt: "work" });
  // This gets the pane only once the first sender has seen its text submitted.
  await bus.ok(["send", "--id", "ada", "--no-enter", "more"]);
  await agent.crash();
  const { code, stdout } = await sender.closed;
  assert.deepEqual([code, JSON.parse(stdout).error.code], [1, "gone"]);
});
