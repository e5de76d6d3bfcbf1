import assert from "node:assert/strict";
import { Crew, fromPat } from "../mentions/crew.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e } from "../support/e2e.ts";

e2e("a mention reaches an agent by name, label or directory, and a registered name wins", async (bus) => {
  const crew = await Crew.start(bus);
  const [bob, cy, role] = await Promise.all([
    crew.agent("bob", { directory: "dotfiles" }),
    crew.agent("cy", { directory: "dotfiles" }),
    crew.agent("shop/tester", { directory: "bob" }),
  ]);
  await crew.tmux.run("select-pane", "-t", cy.pane, "-T", "Reviewer");
  const [byName, byLabel, byDirectory, byRole] = ["@BOB, and @bob.", "@reviewer", "@dotfiles", "@shop/tester: go"];

  assert.equal(await crew.post(byName), `muxbus: told bob (${bob.pane})\n`);
  assert.equal(await crew.post(byLabel), `muxbus: told cy (${cy.pane})\n`);
  await crew.post(byDirectory);
  await bus.ok(["thread", "event", "--as", "pat", byRole]);
  assert.equal(await crew.post("write to someone@bob or josé@cy"), "");
  assert.equal(await crew.post("@ghost"), "muxbus: nobody live answers to @ghost\n");

  assert.deepEqual(bob.prompts, [byName, byDirectory].map(fromPat));
  assert.deepEqual(cy.prompts, [byLabel, byDirectory].map(fromPat));
  assert.deepEqual(role.prompts, [fromPat(byRole)]);
  assert.deepEqual(await crew.outbox(), []);
});

e2e("a mention reaches a name that is not ASCII, and not the agent named by its first letters", async (bus) => {
  const crew = await Crew.start(bus);
  const [jose, jos] = await Promise.all([crew.agent("josé"), crew.agent("jos")]);
  const texts = ["@josé, hi", "@JOSE\u0301 again"];
  for (const text of texts) assert.equal(await crew.post(text), `muxbus: told josé (${jose.pane})\n`);
  assert.equal(await crew.post("@josè"), "muxbus: nobody live answers to @josè\n");
  assert.deepEqual([jose.prompts, await jos.received()], [texts.map(fromPat), ""]);
});

e2e("@all stays in its window, spares the sender, and is refused where there is no workspace", async (bus) => {
  const crew = await Crew.start(bus);
  const ada = await crew.stranger();
  const [bob, far] = await Promise.all([crew.agent("bob", { beside: ada.pane }), crew.agent("far")]);
  await crew.report("ada", ada.pane, "idle");

  const all = await crew.from(ada.pane, "thread", "post", "@all and @ada");
  assert.equal(all.stderr, `muxbus: told bob (${bob.pane})\nmuxbus: @ada is you\n`);
  assert.match((await crew.from(ada.pane, "thread", "post", "--as", "other", "@ada")).stderr, /@ada is you/);
  assert.match((await bus.ok(["thread", "post", "--as", "ada", "@ada"])).stderr, /@ada is you/);
  await bus.ok(["thread", "new", "by-hand"]);
  for (const thread of ["global", "by-hand"]) {
    const { stdout, stderr } = await crew.from(ada.pane, "thread", "post", "--thread", thread, "@all hear this");
    assert.match(stdout, /@all hear this/);
    assert.match(stderr, /warning: @all delivered to nobody/);
  }
  assert.deepEqual(bob.prompts, ["[thread work] ada: @all and @ada"]);
  assert.deepEqual([await ada.received(), await far.received()], ["", ""]);

  await crew.from(far.pane, "thread", "post", "--thread", "work", "@all from afar");
  await crew.from(ada.pane, "thread", "post", "@far by name");
  assert.deepEqual(ada.prompts, ["[thread work] far: @all from afar"]);
  assert.deepEqual(far.prompts, ["[thread work] ada: @far by name"]);
});

e2e("a pane that has two records is told once, and not while either is blocked", async (bus) => {
  const crew = await Crew.start(bus);
  const agent = await crew.agent("bob");
  await crew.report("cy", agent.pane, "idle");
  await crew.post("@bob @cy");
  assert.deepEqual(agent.prompts, [fromPat("@bob @cy")]);
  await crew.report("cy", agent.pane, "blocked");
  assert.match(await crew.post("@bob again"), /queued for bob .*blocked/);
});

e2e("a pane that only ever wrote with --as answers to that name", async (bus) => {
  const crew = await Crew.start(bus);
  const agent = await crew.stranger();
  await crew.from(agent.pane, "thread", "claim", "browser", "--as", "scout");
  assert.equal(await crew.post("@scout done?"), `muxbus: told scout (${agent.pane})\n`);
  assert.deepEqual(agent.prompts, [fromPat("@scout done?")]);
  await crew.tmux.run("kill-pane", "-t", agent.pane);
  assert.match(await crew.post("@scout still there?"), /nobody live answers to @scout/);
});

e2e("register names a pane, renames it, and --clear takes the name back", async (bus) => {
  const crew = await Crew.start(bus);
  const agent = await crew.stranger();
  const ids = async () => (await bus.json(["list", "--json"])).map(({ id }: { id: string }) => id);
  const { stdout } = await crew.from(agent.pane, "thread", "register", "--as", "first");
  assert.equal(stdout, `registered pane ${agent.pane} as first\n`);
  await crew.from(agent.pane, "thread", "register", "--as", "second");
  assert.deepEqual(await ids(), ["second"]);
  assert.match(await crew.post("@first @second"), /told second.*\n.*nobody live answers to @first/);

  await crew.from(agent.pane, "thread", "register", "--clear");
  assert.match(await crew.post("@second"), /nobody live answers to @second/);
  assert.deepEqual(await ids(), []);
  assert.deepEqual(agent.prompts, [fromPat("@first @second")]);

  const outside = await bus.run(["thread", "register", "--as", "x"]);
  assert.equal(outside.code, 1);
  assert.match(outside.stderr, /no pane to name/);
});

e2e("register takes over the name of an agent whose pane has gone, with what waits for it", async (bus) => {
  const crew = await Crew.start(bus);
  const [old, heir] = await Promise.all([crew.agent("bob", { state: "blocked" }), crew.stranger()]);
  await crew.post("@bob one");
  await crew.tmux.run("kill-pane", "-t", old.pane);
  await crew.from(heir.pane, "thread", "register", "--as", "bob");
  assert.equal((await bus.json(["get", "--id", "bob"])).result.pane, heir.pane);
  assert.deepEqual(await heir.waitForPrompts(1), [fromPat("@bob one")]);
});

e2e("a mention that waits for a nameless agent follows it when it registers", async (bus) => {
  const crew = await Crew.start(bus);
  const agent = await crew.stranger({ directory: "shop" });
  await crew.from(agent.pane, "report", "--state", "blocked", "--cwd", "/src/shop");
  assert.match(await crew.post("@shop hello"), /queued/);
  await crew.from(agent.pane, "thread", "register", "--as", "bob");
  await crew.report("bob", agent.pane, "idle");
  assert.deepEqual(await agent.waitForPrompts(1), [fromPat("@shop hello")]);
});

for (const naming of ["post --as sam hello", "register --as sam"]) {
  e2e(`after "${naming}" in a shell, a mention waits for an agent to run there`, async (bus) => {
    const crew = await Crew.start(bus);
    const { tmux } = crew;
    await crew.inShell(tmux.pane, `muxbus thread ${naming}`);
    assert.match(await crew.post("@sam wake up"), /queued for sam \(%0\): .*shell/);
    await tmux.type(tmux.pane, "cat");
    await crew.untilReasons(([reason]) => /runs cat/.test(reason ?? ""));
    await tmux.run("send-keys", "-t", tmux.pane, "C-d");
    assert.doesNotMatch(await tmux.capture(tmux.pane), /wake up/);

    const agent = new FakeAgent(bus, tmux);
    await tmux.type(tmux.pane, `clear; ${agent.line}`);
    await agent.attach(tmux.pane);
    await crew.drained();
    assert.deepEqual(agent.prompts, [fromPat("@sam wake up")]);
  });
}

e2e("a mention for a program that has exited is not typed into the next one in its pane", async (bus) => {
  const crew = await Crew.start(bus);
  const { tmux } = crew;
  // find is the program that writes, and it lives until the file `end` appears.
  const script = "muxbus thread post --as sam hello; until [ -e end ]; do sleep 0.05; done";
  await tmux.type(tmux.pane, `find . -maxdepth 0 -exec sh -c '${script}' ';' ; echo over$?; cat`);
  await tmux.waitFor(tmux.pane, "note (work): hello");
  await tmux.run("select-pane", "-d", "-t", tmux.pane);
  assert.match(await crew.post("@sam wake up"), /queued for sam/);
  await Deno.writeTextFile(`${bus.cwd}/end`, "");
  await tmux.waitFor(tmux.pane, "over0");
  await tmux.run("select-pane", "-e", "-t", tmux.pane);
  await crew.untilReasons(([reason]) => /exited/.test(reason ?? ""));
  assert.doesNotMatch(await tmux.capture(tmux.pane), /wake up/);
});

e2e("a mistyped role reaches nobody, though its project's agents work in a directory of that name", async (bus) => {
  await bus.ok(["report", "--id", "shop/dev", "--state", "idle", "--cwd", "/srv/shop"]);
  const { stderr } = await bus.ok(["thread", "post", "--as", "pat", "@shop/dve hello"]);
  assert.equal(stderr, "muxbus: nobody live answers to @shop/dve\n");
});
