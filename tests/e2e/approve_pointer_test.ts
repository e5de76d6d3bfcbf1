import assert from "node:assert/strict";
import type { Scene } from "../panes/fake_agent.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";
import { countTmuxCalls } from "../support/typing_log.ts";

const APPROVE = ["approve", "--id", "ada", "--settle", "0"];
const MENU = ["Yes, and don't ask again for this session", "Yes", "No"];
const DOWN = "\x1b[B";

async function asking(bus: Sandbox, scene: Scene = {}): Promise<FakeAgent> {
  const report = ["--state", "blocked", "--agent", "claude"];
  return await FakeAgent.named(bus, await bus.tmux(), "ada", { menu: MENU, report, ...scene }, { inShell: true });
}

async function assertFails(bus: Sandbox, reason: RegExp, ...flags: string[]): Promise<void> {
  const { code, stderr } = await bus.run([...APPROVE, ...flags]);
  assert.match(stderr, reason);
  assert.equal(code, 1);
  assert.equal((await bus.json(["get", "--id", "ada"])).result.state, "blocked");
}

e2e("a bare approve takes the narrowest yes, and --deny the no", async (bus) => {
  const agent = await asking(bus);
  await bus.ok(APPROVE);
  assert.equal(await agent.received(), `${DOWN}\r`);
  await agent.show({ menu: MENU });
  await bus.ok([...APPROVE, "--deny"]);
  assert.deepEqual(agent.answers, ["2", "3"]);
  assert.equal((await bus.run([...APPROVE, "--deny", "--option", "1"])).code, 2);
});

e2e("a pointer that does not move gets no Enter", async (bus) => {
  const agent = await asking(bus, { ignoredKeys: [DOWN] });
  await assertFails(bus, /chose nothing: the pointer did not move/, "--deny");
  assert.equal(await agent.received(), DOWN);
});

e2e("a dialog that is replaced on the way gets no Enter", async (bus) => {
  const agent = await asking(bus, { menuOnMove: ["Stay", "Delete everything"] });
  await assertFails(bus, /chose nothing: the dialog changed/);
  assert.equal(await agent.received(), DOWN);
});

e2e("an Enter that the dialog does not take is a failure, and is not pressed again", async (bus) => {
  const agent = await asking(bus, { ignoredKeys: ["\r"] });
  await assertFails(bus, /not seen to take it/, "--option", "1");
  assert.equal(await agent.received(), "\r");
});

e2e("a coding agent's unknown screen gets no digit, unless forced", async (bus) => {
  const agent = await asking(bus, { menu: undefined, plain: true });
  await assertFails(bus, /pressed nothing: .*a screen that muxbus does not know of claude/);
  assert.equal(await agent.received(), "");
  await bus.ok([...APPROVE, "--force"]);
  assert.equal(await agent.received(), "1");
});

for (const replaced of [false, true]) {
  e2e(`after a redraw, ${replaced ? "another dialog is not" : "the same dialog is"} answered`, async (bus) => {
    const agent = await asking(bus);
    await agent.blank();
    const looks = await countTmuxCalls(bus, "capture-pane");
    const approve = bus.spawn(APPROVE);
    await until(() => looks() > 2 || !approve.running, "approve to watch the pane");
    if (replaced) await bus.ok(["report", "--id", "ada", "--state", "blocked", "--message", "another"]);
    agent.redraw();
    const { code, stderr } = await approve.closed;
    assert.deepEqual([code, agent.answers], replaced ? [1, []] : [0, ["2"]], stderr);
  });
}

e2e("the dialog of a stopped agent gets no key", async (bus) => {
  const agent = await asking(bus);
  Deno.kill(agent.pid, "SIGSTOP");
  await assertFails(bus, /suspended/);
  Deno.kill(agent.pid, "SIGKILL");
});
