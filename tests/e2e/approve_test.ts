import assert from "node:assert/strict";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";

const APPROVE = ["approve", "--id", "ada", "--settle", "0"];
const ASKING = { menu: ["Yes", "Yes, always", "No"], report: ["--state", "blocked", "--message", "may I?"] };

async function record(bus: Sandbox) {
  const { state, message } = (await bus.json(["get", "--id", "ada"])).result;
  return [state, message];
}

e2e("approve presses one digit, prints the pane, and the agent is no longer blocked", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", ASKING);
  assert.match((await bus.ok(APPROVE)).stdout, /^fake agent/);
  assert.equal(await agent.received(), "1");
  assert.deepEqual(await record(bus), ["working", null]);
});

e2e("approve presses nothing that it can see is wrong, unless --option names it", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { ...ASKING, menu: ["No, exit", "Yes, I accept"] });
  const refused = async (reason: RegExp, ...args: string[]) => {
    const { code, stderr } = await bus.run(args);
    assert.equal(code, 1, stderr);
    assert.match(stderr, reason);
  };
  await Promise.all([
    refused(/not an approval.*1\. No, exit, 2\. Yes, I accept.*--option/, ...APPROVE),
    refused(/no option 3/, ...APPROVE, "--option", "3"),
    refused(/single digit/, ...APPROVE, "--option", "12"),
    refused(/unknown agent/, "approve", "--id", "nobody"),
  ]);
  assert.deepEqual([await agent.received(), await record(bus)], ["", ["blocked", "may I?"]]);
  await bus.ok([...APPROVE, "--option", "1"]);
  await refused(/input box and no menu/, ...APPROVE);
  assert.equal(await agent.received(), "1");
});

e2e("approve --wait prints the next state first, and exits 2 on a timeout and 1 on a death", async (bus) => {
  const tmux = await bus.tmux();
  const agent = await FakeAgent.named(bus, tmux, "ada", ASKING);
  const answer = async (...flags: string[]) => {
    const count = agent.answers.length;
    const process = bus.spawn([...APPROVE, "--wait", ...flags]);
    await until(() => agent.answers.length > count, "an answer");
    return process;
  };
  const again = await answer("--option", "2");
  await agent.show(ASKING);
  assert.match((await again.closed).stdout, /^state: blocked\nfake agent/);
  assert.equal((await again.closed).code, 0);

  const late = await (await answer("--timeout", "0.2")).closed;
  assert.deepEqual([late.code, late.stdout.split("\n")[0], await record(bus)], [2, "state: timeout", [
    "working",
    null,
  ]]);

  await agent.show(ASKING);
  const last = await answer();
  await tmux.run("kill-pane", "-t", agent.pane);
  const { code, stdout } = await last.closed;
  assert.deepEqual([code, stdout, agent.answers], [1, "state: gone\n", ["2", "1", "1"]]);
});

e2e("approve --wait ends at idle after a denial, and not after a yes or with other states", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada");
  const cases: [string[], string][] = [
    [["--deny"], "idle"],
    [["--option", "3"], "idle"],
    [["--deny", "--state", "done"], "done"],
    [[], "done"],
  ];
  for (const [index, [flags, state]] of cases.entries()) {
    await agent.show(ASKING);
    const answer = bus.spawn([...APPROVE, "--wait", "--timeout", "20", ...flags]);
    await until(() => agent.answers.length > index, "an answer");
    await agent.report("idle");
    await agent.report("done");
    const { code, stdout } = await answer.closed;
    assert.deepEqual([code, stdout.split("\n")[0]], [0, `state: ${state}`], String(flags));
  }
});
