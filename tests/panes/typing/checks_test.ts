import assert from "node:assert/strict";
import { type Answered, answerMenu } from "../../../src/panes/typing/answer_menu.ts";
import { refusalError, refuse } from "../../../src/panes/typing/refusal.ts";
import { type TypeResult, typeText } from "../../../src/panes/typing/typing.ts";
import { describeError } from "../../../src/platform/errors.ts";
import { until } from "../../support/e2e.ts";
import { FakeAgent } from "../fake_agent_driver.ts";
import { onTmux } from "../rig.ts";

const codeOf = (result: TypeResult | Answered) => result.outcome === "refused" ? result.code : result.outcome;

Deno.test("a refusal offers --force only where that helps", () => {
  assert.match(describeError(refusalError(refuse("menu", "why"), "ada")), /^typed nothing to ada: why; .*--force$/);
  assert.doesNotMatch(describeError(refusalError(refuse("gone", "why"), "ada")), /--force/);
});

onTmux("no byte reaches a blocked agent, a menu or a draft, unless forced", async ({ agent, send }) => {
  const target = await agent();
  const beforeTyping = () => assert.fail("the callback ran before a refusal");
  assert.equal(
    codeOf(await send(target.pane, "1", { readAgent: () => ({ state: "blocked" }), beforeTyping })),
    "blocked",
  );
  await target.show({ draft: "half a thou" });
  assert.equal(codeOf(await send(target.pane, "1", { beforeTyping })), "draft");
  await target.show({ menu: ["Yes", "No"] });
  assert.equal(
    codeOf(await send(target.pane, "1", { readAgent: () => ({ state: "idle" }), anyProgram: true })),
    "menu",
  );
  await target.show({ plain: true });
  assert.equal(codeOf(await send(target.pane, "1", { readAgent: () => ({ state: "ended" }) })), "shell");
  assert.equal(await target.received(), "");

  await target.show({});
  assert.equal(
    codeOf(await send(target.pane, "go", { readAgent: () => ({ state: "blocked" }), force: true })),
    "submitted",
  );
  await target.show({ menu: ["Yes", "No"] });
  assert.equal(codeOf(await send(target.pane, "go", { force: true })), "entered");
});

onTmux("no byte reaches the shell that an agent has exited to", async ({ bus, tmux, send, ref, sender }) => {
  const target = new FakeAgent(bus, tmux);
  await tmux.type(tmux.pane, target.line);
  await target.attach(tmux.pane);
  Deno.kill(target.pid, "SIGKILL");
  await tmux.waitFor(tmux.pane, /Killed[^]*\$$/);
  assert.equal(codeOf(await send(tmux.pane, "leaked", { readAgent: () => ({ state: "idle" }) })), "shell");
  assert.equal(codeOf(await answerMenu(ref(tmux.pane), { option: "7" }, sender)), "shell");

  assert.equal(codeOf(await send(tmux.pane, "echo raw$((1+1))", { anyProgram: true })), "entered");
  assert.match(await tmux.waitFor(tmux.pane, "raw2"), /\$ echo raw/);
  assert.equal(codeOf(await send(tmux.pane, "echo forced$((1+1))", { force: true })), "entered");
  assert.doesNotMatch(await tmux.waitFor(tmux.pane, "forced2"), /leaked/);
});

onTmux("no byte reaches a pane that took over the id, even with force", async ({ agent, send, tmux, ref, sender }) => {
  const first = await agent();
  await tmux.restart();
  const second = await agent();
  assert.equal(second.pane, first.pane);
  assert.equal(codeOf(await send(first.pane, "hello", { force: true })), "gone");
  assert.equal(codeOf(await answerMenu(ref(first.pane), { option: "1" }, { ...sender, force: true })), "gone");
  assert.equal(await second.received(), "");
});

onTmux("a closed or dead pane is gone, and the server survives the attempt", async ({ send, tmux, mux }) => {
  await tmux.run("set-option", "-g", "remain-on-exit", "on");
  const dead = await tmux.newWindow("true");
  await until(async () => await tmux.run("display-message", "-p", "-t", dead, "#{pane_dead}") === "1", "its end");
  for (const pane of [dead, "%99"]) {
    assert.equal(codeOf(await send(pane, "hello", { force: true })), "gone");
    await assert.rejects(mux.paste(pane, "hello"), { code: "gone" });
  }
  assert.equal(await tmux.run("list-buffers"), "");
});

onTmux("a pane of another host, or with its input off, is unreachable", async ({ agent, send, tmux, ref, sender }) => {
  const target = await agent();
  assert.equal(codeOf(await typeText({ ...ref(target.pane), host: "elsewhere" }, "hello", sender)), "unreachable");
  await tmux.run("select-pane", "-d", "-t", target.pane);
  assert.equal(codeOf(await send(target.pane, "hello")), "unreachable");
  await tmux.run("select-pane", "-e", "-t", target.pane);
  assert.equal(await target.received(), "");
});
