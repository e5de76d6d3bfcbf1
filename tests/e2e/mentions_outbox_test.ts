import assert from "node:assert/strict";
import { FREE_ANSWERS } from "../../src/mentions/pacing.ts";
import { Crew, fromPat } from "../mentions/crew.ts";
import { e2e, isAlive, until } from "../support/e2e.ts";

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);

e2e(
  "a blocked agent gets its mention once when it turns idle, though the daemon was killed in between",
  async (bus) => {
    const crew = await Crew.start(bus);
    const bob = await crew.agent("bob", { state: "blocked" });
    assert.match(await crew.post("@bob the browser is free"), /queued for bob \(%1\): it is blocked/);
    const daemon = await until(() => bus.daemonPid(), "a daemon");
    await bus.ok(["ping"]);
    Deno.kill(daemon, "SIGKILL");
    await until(() => !isAlive(daemon), "the daemon to end");
    assert.match((await bus.ok(["thread", "outbox"])).stdout, /bob \(%1\) +queued .*it is blocked/);
    assert.equal(await bob.received(), "");

    await crew.report("bob", bob.pane, "idle");
    await crew.drained();
    assert.deepEqual(bob.prompts, [fromPat("@bob the browser is free")]);
    assert.equal((await bus.ok(["thread", "outbox"])).stdout, "no mention is waiting\n");
  },
);

e2e("a draft, a menu and a running turn hold mentions back, which then arrive once and in order", async (bus) => {
  const crew = await Crew.start(bus);
  const agents = await Promise.all([
    crew.agent("drafting", { scene: { draft: "half a thought" }, directory: "team" }),
    crew.agent("asking", { scene: { menu: ["Yes", "No"] }, directory: "team" }),
    crew.agent("running", { scene: { busy: true }, directory: "team" }),
  ]);
  const bodies = ["@team one", "@team two", "@team three"];
  for (const body of bodies.slice(0, 2)) {
    const told = await crew.post(body);
    for (const line of [/for drafting.*draft/, /for asking.*menu/, /for running.*working/]) assert.match(told, line);
  }
  for (const agent of agents) assert.equal(await agent.received(), "");

  await Promise.all(agents.map((agent) => agent.show({ suggestion: "try something" })));
  await crew.post(bodies[2]!);
  await crew.drained();
  for (const agent of agents) assert.deepEqual([agent.prompts, agent.answers], [bodies.map(fromPat), []]);
});

e2e("a mention that waits for an ended agent is not given to the next agent in its pane", async (bus) => {
  const crew = await Crew.start(bus);
  const pane = await crew.agent("bob", { state: "blocked" });
  await crew.post("@bob for you alone");
  await crew.report("cy", pane.pane, "idle");
  await bus.ok(["report", "--id", "bob", "--state", "ended"]);
  await crew.untilReasons(([reason]) => /belongs to cy/.test(reason ?? ""));
  assert.equal(await pane.received(), "");
});

e2e("a mention whose poster dies while typing shows as unconfirmed, and is not typed again", async (bus) => {
  const crew = await Crew.start(bus);
  const bob = await crew.agent("bob", { scene: { dropEnters: 99 } });
  const poster = bus.spawn(["thread", "post", "--as", "pat", "@bob only once"]);
  await crew.tmux.waitFor(bob.pane, "only once");
  poster.killGroup("SIGKILL");
  assert.equal((await poster.closed).code, 137);
  await bob.received();
  await bob.show({});

  assert.match(await crew.post("@bob next"), /told bob/);
  assert.deepEqual(bob.prompts, [fromPat("@bob next")]);
  assert.equal((await bob.received()).split("only once").length, 2);
  assert.deepEqual((await crew.outbox()).map(({ To, State }) => [To, State]), [["bob", "unconfirmed"]]);
});

e2e("posters that race each other and the daemon deliver each mention once, in the order of the log", async (bus) => {
  const crew = await Crew.start(bus);
  const bob = await crew.agent("bob", { state: "working" });
  await Promise.all(upTo(3).map((n) => crew.post(`@bob early ${n}`)));
  await Promise.all([crew.report("bob", bob.pane, "idle"), ...upTo(9).map((n) => crew.post(`@bob late ${n}`))]);
  await crew.drained();
  const log = await bus.json(["thread", "log", "--json"]);
  assert.equal(log.length, 12);
  assert.deepEqual(bob.prompts, log.map(({ Body }: { Body: string }) => fromPat(Body)));
});

e2e("a 32 KiB body reaches 30 recipients whole", async (bus) => {
  const crew = await Crew.start(bus);
  const agents = [];
  for (const _ of upTo(6)) agents.push(...await Promise.all(upTo(5).map((n) => crew.agent(`a${agents.length + n}`))));
  const body = `@work ${'"漢\n'.repeat(6000)}`.padEnd(32 * 1024 - 12_000, "x");
  assert.equal(new TextEncoder().encode(body).length, 32 * 1024);
  assert.equal((await crew.post(body)).trimEnd().split("\n").length, 30);
  await crew.drained();
  const typed = fromPat(body.replaceAll("\n", "\n> "));
  for (const agent of agents) assert.ok(agent.prompts.length === 1 && agent.prompts[0] === typed, agent.pane);
});

e2e("two agents that keep answering each other are slowed with a notice, and a person gets through", async (bus) => {
  const crew = await Crew.start(bus);
  const [ada, bob] = await Promise.all([crew.agent("ada"), crew.agent("bob")]);
  const answer = async (n: number) =>
    (await crew.from((n % 2 ? bob : ada).pane, "thread", "post", `@${n % 2 ? "ada" : "bob"} round ${n}`)).stderr;
  for (const n of upTo(FREE_ANSWERS)) assert.match(await answer(n), /told/);
  assert.match(await answer(FREE_ANSWERS), /queued for bob .*slowed by 15s, since you two keep answering each other/);
  assert.match((await crew.outbox())[0]!.Why, /slowed/);
  assert.match(await crew.post("@bob stop that"), /told bob/);
  assert.ok(bob.prompts.includes(fromPat("@bob stop that")));
});

e2e("a person who registered in a shell is never slowed, however long the conversation", async (bus) => {
  const crew = await Crew.start(bus);
  const bob = await crew.agent("bob");
  await crew.inShell(crew.tmux.pane, "muxbus thread register --as sam");
  for (const n of upTo(FREE_ANSWERS / 2 + 1)) {
    await crew.from(bob.pane, "thread", "post", `@sam question ${n}`);
    assert.match(await crew.inShell(crew.tmux.pane, `muxbus thread post @bob answer ${n}`), /told bob/);
  }
});
