import assert from "node:assert/strict";
import { hook, Program } from "../hook/program_driver.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e } from "../support/e2e.ts";

const MIB = 1024 * 1024;

e2e("result prints an answer of 1 MiB whole, says when it is longer, and outlives the record", async (bus) => {
  const whole = `${"\x1b[1mé\r\n".repeat(MIB / 8 - 1)}the end\n`;
  await hook(bus, "ada", "Stop", { last_assistant_message: whole });
  const first = await bus.ok(["result", "--id", "ada"]);
  assert.deepEqual([first.stdout === whole, first.stderr], [true, ""]);
  await hook(bus, "ada", "Stop", { last_assistant_message: `${whole}more` });
  await bus.ok(["remove", "--id", "ada"]);
  const { stdout, stderr } = await bus.ok(["result", "--id", "ada", "--json"]);
  const { text, bytes, truncated } = JSON.parse(stdout).result;
  assert.deepEqual([text === whole, bytes, truncated], [true, MIB + 4, true]);
  assert.match(stderr, /has 1048580 bytes, and only the first 1048576/);
  const missing = await bus.run(["result", "--id", "nobody", "--json"]);
  assert.deepEqual([missing.code, JSON.parse(missing.stdout).error.code], [1, "not_found"]);
});

e2e("a terminal gets an answer harmless, and a death in mid-turn is not the answer before it", async (bus) => {
  const tmux = await bus.tmux();
  const ada = await (await Program.start(bus, tmux, "MUXBUS_ID=ada")).begin("one");
  await ada.hook("Stop", "one", { last_assistant_message: "\x1b[2Jfine" });
  await tmux.type(tmux.pane, "muxbus result --id ada");
  await tmux.waitFor(tmux.pane, "\\x1b[2Jfine");
  await ada.order({ draw: "\x1b[?1049hfull screen" });
  await tmux.waitFor(ada.pane, "full screen");
  assert.match((await bus.ok(["peek", "--id", "ada"])).stderr, /no scrollback.*muxbus result --id ada/);
  await ada.hook("UserPromptSubmit", "one", { prompt: "again" });
  await ada.crash();
  const { code, stdout, stderr } = await bus.run(["result", "--id", "ada"]);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /ada died in mid-turn/);
});

e2e(
  "send --wait --text prints the answer, and exits 1 for a failure, a dialog or an agent with no hooks",
  async (bus) => {
    const tmux = await bus.tmux();
    const agent = await FakeAgent.named(bus, tmux, "ada");
    const ask = (text: string) => bus.spawn(["send", "--id", "ada", "--wait", "--text", text]).closed;
    assert.match((await ask("never typed")).stderr, /no hook has reported/);
    const env = await tmux.envOf(agent.pane);
    const ends = [
      ["Stop", { last_assistant_message: "yes" }, 0, /^yes\n$/],
      [
        "StopFailure",
        { error: "rate_limit", last_assistant_message: "resets 3am" },
        1,
        /^muxbus: .*limit, which lifts at/,
      ],
      ["PermissionRequest", { tool_name: "Bash", tool_input: { command: "ls" } }, 1, /blocked, awaiting approval: ls/],
    ] as const;
    await hook(bus, "ada", "SessionStart", {}, env);
    for (const [index, [event, fields, code, output]] of ends.entries()) {
      const asked = ask(event);
      assert.equal((await agent.waitForPrompts(index + 1))[index], event);
      await hook(bus, "ada", "UserPromptSubmit", { prompt: event }, env);
      await hook(bus, "ada", event, fields, env);
      const ended = await asked;
      assert.equal(ended.code, code);
      assert.match(ended.stdout + ended.stderr, output);
    }
  },
);
