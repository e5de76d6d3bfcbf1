import assert from "node:assert/strict";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e } from "../support/e2e.ts";

e2e("send delivers words and stdin byte for byte, once each, and prints nothing", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada");
  const words = [["ends", "with;"], ["-n", "--force"], ["C-c"], [`"it's" $HOME #{pane_id} \\; 日本語`]];
  for (const each of words) {
    assert.deepEqual(await bus.run(["send", "--id", "ada", "--", ...each]), { code: 0, stdout: "", stderr: "" });
  }
  const long = Array.from({ length: 4000 }, (_, i) => `line ${i}\tof a long, long task`).join("\n");
  await bus.ok(["send", "--id", "ada"], { stdin: `${long}\n` });
  await bus.ok(["send", "--id", "ada", "-"], { stdin: "two\r\nlines\x03\x1b[201~\r\n" });
  assert.ok(long.length > 100_000);
  assert.deepEqual(agent.prompts, [...words.map((each) => each.join(" ")), long, "two\nlines[201~"]);
  assert.equal((await bus.json(["get", "--id", "ada"])).result.state, "idle");
});

e2e("send submits in copy mode, over a dim suggestion and after a dropped Enter", async (bus) => {
  const tmux = await bus.tmux();
  const agent = await FakeAgent.named(bus, tmux, "ada", { dropEnters: 1, suggestion: "try the tests" });
  await tmux.run("copy-mode", "-t", agent.pane);
  const { result } = await bus.json(["send", "--id", "ada", "--json", "hello"]);
  assert.deepEqual(result, { type: "sent", id: "ada", pane: agent.pane, outcome: "submitted" });
  assert.deepEqual(agent.prompts, ["hello"]);
});

e2e("text that could not be submitted is reported, and is not typed again", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { menuOnPaste: ["Yes", "No"] });
  const { code, stdout, stderr } = await bus.run(["send", "--id", "ada", "--json", "hello"]);
  assert.deepEqual([code, JSON.parse(stdout).error.code], [1, "unsubmitted"]);
  assert.match(stderr, /was typed to ada but is not submitted.*muxbus peek/);
  assert.equal(await agent.received(), "\x1b[200~hello\x1b[201~");
});

e2e("--no-enter leaves the text in the input box", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada");
  await bus.ok(["send", "--id", "ada", "--no-enter", "half"]);
  assert.equal(await agent.received(), "\x1b[200~half\x1b[201~");
  await bus.ok(["send", "--id", "ada", "--force", ""]);
  assert.deepEqual(await agent.waitForPrompts(1), ["half"]);
});

e2e("send and peek reach a raw pane id, and a plain shell that reported itself", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const pane = await tmux.newWindow();
  await bus.ok(["send", "--id", pane, "echo", "raw$((1 + 1));"], { env });
  await tmux.waitFor(pane, /^raw2$/m);
  await tmux.type(pane, "muxbus report --id plain --state idle >/dev/null; echo in$((1 + 2))");
  await tmux.waitFor(pane, "in3\n$");
  await bus.ok(["send", "--id", "plain", "seq 100; printf 'w%.0s' $(seq 250); echo"]);
  await tmux.waitFor(pane, /w{250}\n\$/);

  const peek = async (...flags: string[]) => (await bus.ok(["peek", ...flags], { env })).stdout;
  const [all, screen, joined] = await Promise.all([
    peek("--id", "plain"),
    peek("--id", pane, "--lines", "0"),
    peek("--id", "plain", "--join"),
  ]);
  assert.match(all, /^raw2$[^]*^w{200}\nw{50}\n\$ ?\n$/m);
  assert.equal(screen.trimEnd().split("\n").length, 50);
  assert.match(joined, /^w{250}$/m);
});

e2e("a send or peek that cannot work says why", async (bus) => {
  await bus.ok(["report", "--id", "nowhere", "--state", "idle"]);
  const cases: [string[], number, RegExp, string?][] = [
    [["send", "--id", "nobody", "hi"], 1, /unknown agent/],
    [["peek", "--id", "nobody"], 1, /unknown agent/],
    [["send", "--id", "nowhere", "hi"], 1, /has no pane/],
    [["send", "--id", "nowhere"], 2, /no text/],
    [["send", "--id", "nowhere", "--wait", "--no-enter", "hi"], 2, /mutually exclusive/],
    [["send", "--id", "nowhere"], 1, /1 MiB/, "x".repeat(2 ** 20 + 1)],
  ];
  await Promise.all(cases.map(async ([args, code, reason, stdin]) => {
    const result = await bus.run(args, { stdin });
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stderr, reason);
  }));
});

e2e("60 concurrent sends to 6 panes arrive whole, each as its own prompt in its own pane", async (bus) => {
  const tmux = await bus.tmux();
  const ids = ["a", "b", "c", "d", "e", "f"];
  const agents = await Promise.all(ids.map((id) => FakeAgent.named(bus, tmux, id)));
  const textsFor = (id: string) => Array.from({ length: 10 }, (_, i) => `task ${i} for ${id}\nsecond line ${id}${i};`);
  await Promise.all(ids.flatMap((id) => textsFor(id).map((text) => bus.ok(["send", "--id", id, text]))));
  assert.deepEqual(agents.map((agent) => agent.prompts.toSorted()), ids.map(textsFor));
});

e2e("after a send, a wait for done is for the new turn", async (bus) => {
  const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", { report: ["--state", "done"] });
  await bus.ok(["send", "--id", "ada", "next task"]);
  assert.equal((await bus.run(["wait", "--id", "ada", "--state", "done", "--timeout", "0.3"])).code, 2);
  await agent.report("done");
  await bus.ok(["wait", "--id", "ada", "--state", "done", "--timeout", "30"]);
});

for (const inShell of [true, false]) {
  e2e(`send /exit succeeds when the agent leaves${inShell ? " to a shell" : ", and its pane with it"}`, async (bus) => {
    const agent = await FakeAgent.named(bus, await bus.tmux(), "ada", {}, { inShell });
    await bus.ok(["send", "--id", "ada", "/exit"]);
    assert.deepEqual(agent.prompts, ["/exit"]);
  });
}

e2e("send waits for a coding agent that a shell line is still starting", async (bus) => {
  const tmux = await bus.tmux();
  const agent = new FakeAgent(bus, tmux, { plain: true }).posingAs("claude");
  const env = await tmux.envOf(tmux.pane);
  const { stdout } = await bus.ok(["spawn", "--id", "ada", "--", "sh", "-c", `${agent.line}; sleep 1`], { env });
  await agent.attach(stdout.trim());
  const sender = bus.spawn(["send", "--id", "ada", "hello"]);
  // This one does not wait, and began later.
  await bus.ok(["send", "--id", "ada", "--force", "--no-enter", ""]);
  await agent.show({});
  assert.deepEqual([(await sender.closed).code, agent.prompts], [0, ["hello"]], String(sender));
});
