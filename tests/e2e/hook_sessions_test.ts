import assert from "node:assert/strict";
import { payload, Program, replyOf, roster } from "../hook/program_driver.ts";
import { e2e, quote } from "../support/e2e.ts";

const NO_SETSID = Deno.build.os !== "linux" && "it needs setsid";

e2e(
  "an agent that another starts neither ends nor rebinds it, and has a record only under its own name",
  async (bus) => {
    const ada = await (await Program.start(bus, await bus.tmux(), "MUXBUS_ID=ada")).begin("outer");
    const nameless = await (await ada.startChild()).begin("inner");
    await bus.ok(["thread", "post", "--as", "pat", "@ada for the outer one"]);
    for (const event of ["PostToolUse", "Stop", "SessionEnd"]) {
      assert.equal(
        await nameless.hook(event, "inner"),
        undefined,
      );
    }
    replyOf(await nameless.order({ line: "muxbus hook --agent opencode", stdin: '{"hook":"dispose"}' }));
    assert.deepEqual(await roster(bus), [`ada working outer ${ada.pane}`]);

    const named = await (await ada.startChild("MUXBUS_ID=kid")).begin("named");
    await named.hook("Stop", "named");
    assert.deepEqual(await roster(bus), [`ada working outer ${ada.pane}`, "kid done named -"]);
    assert.match(JSON.stringify(await ada.hook("PostToolUse", "outer")), /for the outer one/);
  },
);

e2e("late events of a cleared session change nothing, and a restart after kill -9 takes the record", async (bus) => {
  const tmux = await bus.tmux();
  const first = await (await Program.start(bus, tmux)).begin("old");
  const { pane } = first;
  await first.hook("SessionStart", "new", { source: "clear" });
  for (const event of ["PostToolUse", "Stop", "SessionEnd"]) await first.hook(event, "old");
  assert.deepEqual(await roster(bus), [`${pane} idle new ${pane}`]);

  await first.hook("PreToolUse", "new", { tool_name: "Bash" });
  await first.crash();
  await (await Program.start(bus, tmux, "", pane)).begin("again");
  assert.deepEqual(await roster(bus), [`${pane} working again ${pane}`]);
  const { entries } = await bus.json(["history", "--json"]);
  assert.deepEqual(entries.map(({ kind }: { kind: string }) => kind), ["started", "died", "started"]);
});

e2e("an agent that carries another pane's variables and name is recorded in its own pane", async (bus) => {
  const tmux = await bus.tmux();
  const ada = await (await Program.start(bus, tmux, "MUXBUS_ID=ada")).begin("own");
  const other = await (await Program.start(bus, tmux, `MUXBUS_ID=ada TMUX_PANE=${ada.pane}`)).begin("other");
  await other.hook("Stop", "other");
  assert.deepEqual(await roster(bus), [`${other.pane} done other ${other.pane}`, `ada working own ${ada.pane}`]);
});

e2e("a detached host with a pane's variables never takes that pane's record, even as it resumes", async (bus) => {
  const tmux = await bus.tmux();
  const ada = await (await Program.start(bus, tmux, "MUXBUS_ID=ada")).begin("own");
  const env = { ...await tmux.envOf(ada.pane), MUXBUS_ID: "ada" };
  for (const event of ["SessionStart", "UserPromptSubmit", "Stop"]) {
    replyOf(await bus.run(["hook"], { env, stdin: payload(event, "guest", { source: "resume", cwd: bus.cwd }) }));
  }
  assert.deepEqual(await roster(bus), [`ada working own ${ada.pane}`, "guest done guest -"]);
});

e2e("a host that the first pane's program started reports for that pane and for the others apart", async (bus) => {
  const first = await Program.start(bus, await bus.tmux(), "MUXBUS_ID=ada");
  const host = await (await first.startChild("setsid")).begin("own", "--agent codex");
  await host.hook("SessionStart", "cleared", { source: "clear", cwd: bus.cwd }, "--agent codex");
  await host.begin("second", "--agent codex");
  assert.deepEqual(await roster(bus), [`ada idle cleared ${first.pane}`, "second working second -"]);
}, { skip: NO_SETSID });

e2e("an agent with no name and no pane keeps its record and its claims over /clear", async (bus) => {
  const agent = await (await Program.start(bus, await bus.tmux(), "env -u TMUX -u TMUX_PANE")).begin("aaaaaaaa-1");
  const claim = `CLAUDE_CODE_SESSION_ID=aaaaaaaa-1 muxbus thread claim ${quote("path:a.txt")} --ttl 5m`;
  assert.equal((await agent.order({ line: claim })).code, 0);
  await agent.hook("SessionEnd", "aaaaaaaa-1", { reason: "clear" });
  assert.match(JSON.stringify(await agent.hook("SessionStart", "bbbbbbbb-2", { source: "clear" })), /Name: aaaaaaaa\./);
  const edit = { tool_name: "Edit", tool_input: { file_path: `${bus.cwd}/a.txt` } };
  assert.equal(await agent.hook("PreToolUse", "bbbbbbbb-2", edit), undefined);
  await agent.hook("SessionEnd", "aaaaaaaa-1");
  assert.deepEqual(await roster(bus), ["aaaaaaaa working bbbbbbbb-2 -"]);
});
