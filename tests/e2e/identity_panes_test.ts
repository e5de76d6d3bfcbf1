import assert from "node:assert/strict";
import { assertRefused } from "../cli/refusal.ts";
import { Program, roster } from "../hook/program_driver.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";
import { exitOf, mayEdit } from "./identity_rig.ts";
import { holds, thread } from "./leases_rig.ts";

/** An agent in `%0` of each of two tmux servers, in the middle of the sessions `one` and `two`. */
async function twoServers(bus: Sandbox) {
  const servers = [await bus.tmux(), await bus.tmux()] as const;
  const first = await (await Program.start(bus, servers[0], "", "%0")).begin("one");
  const second = await (await Program.start(bus, servers[1], "", "%0")).begin("two");
  return { first, second, servers };
}

async function heard(agent: Program, session: string): Promise<string> {
  return JSON.stringify(await agent.hook("PostToolUse", session) ?? "");
}

e2e("%0 of two tmux servers is two holders, also after an export and an import", async (bus) => {
  const [here, there] = [{ env: await (await bus.tmux()).envOf("%0") }, { env: await (await bus.tmux()).envOf("%0") }];
  assert.match((await bus.ok(thread("claim browser --as a"), here)).stdout, /^claimed browser as a#%0 /);
  assert.deepEqual((await holds(bus))[0].Holder, { Name: "a", JobID: "", RunID: "", PID: "%0" });
  const MUXBUS_HOME = `${bus.root}/imported`;
  await bus.ok(["import", "-"], { env: { MUXBUS_HOME }, stdin: (await bus.ok(["export"])).stdout });
  for (const home of [bus.state, MUXBUS_HOME]) {
    bus.env.MUXBUS_HOME = home;
    await assertRefused(bus, thread("claim browser --as a"), 1, /held by a#%0.* in a pane of another server/, there);
    await assertRefused(bus, thread("release browser --as a"), 1, /your name in another shell or pane/, there);
    await bus.ok(thread("release browser --as a"), here);
  }
});

e2e("a holder keeps its lease when its pane moves, and the next server's pane is another holder", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf("%0");
  await bus.ok(thread("claim browser --as a"), { env });
  await tmux.run("join-pane", "-s", "%0", "-t", await tmux.newSession("other"));
  await bus.ok(thread("claim browser --as a"), { env });
  await bus.ok(thread("check browser --as a"), { env: await tmux.envOf("%0") });
  await tmux.restart();
  for (const verb of ["claim", "release"]) {
    await assertRefused(bus, thread(`${verb} browser --as a`), 1, /held by a#%0/, { env: await tmux.envOf("%0") });
  }
});

e2e("the edit guard and guard both tell the holder from its namesake on another server", async (bus) => {
  const { first, second } = await twoServers(bus);
  assert.equal(await exitOf(first, "thread claim path:a.txt --as a"), 0);
  assert.equal(await exitOf(second, "thread post --as a hello"), 0);
  assert.deepEqual(await mayEdit(bus, first, "one"), [true, true]);
  assert.deepEqual(await mayEdit(bus, second, "two"), [false, false]);
});

e2e(
  "unnamed agents in %0 of two servers have two records, and %0 means the one on the caller's server",
  async (bus) => {
    const { first, second, servers } = await twoServers(bus);
    await second.hook("Stop", "two");
    assert.deepEqual(await roster(bus), ["%0 working one %0", "%0-2 done two %0"]);
    const env = await servers[1].envOf(await servers[1].newPane());
    const wait = ["wait", "--id", "%0", "--state", "working,done"];
    assert.equal((await bus.json(wait, { env })).result.session, "two");
    assert.equal((await bus.json(wait, { env: await servers[0].envOf("%0") })).result.session, "one");
    await bus.ok(["ack", "--id", "%0"], { env });
    assert.equal(await exitOf(second, "report --id %0 --state resting"), 0);
    assert.deepEqual(await roster(bus), ["%0 working one %0", "%0-2 resting two %0"]);

    // The plain id comes free, and the second agent begins a new session.
    await first.hook("SessionEnd", "one");
    await first.crash();
    await second.hook("SessionEnd", "two", { reason: "clear" });
    await second.hook("SessionStart", "three", { source: "clear" });
    assert.deepEqual(await roster(bus), ["%0 ended one %0", "%0-2 idle three %0"]);
  },
);

e2e("send to %0 types into the pane of the caller's server", async (bus) => {
  const servers = [await bus.tmux(), await bus.tmux()];
  for (const server of servers) await bus.ok(["report", "--state", "idle"], { env: await server.envOf("%0") });
  assert.deepEqual(await roster(bus), ["%0 idle null %0", "%0-2 idle null %0"]);
  await bus.ok(["send", "--id", "%0", "echo by-pane"], { env: await servers[1]!.envOf(await servers[1]!.newPane()) });
  await bus.ok(["send", "--id", "%0-2", "echo by-record"]);
  await servers[1]!.waitFor("%0", /^by-pane$[^]*^by-record$/m);
  assert.equal(await servers[0]!.capture("%0"), "$");
});

e2e("watch and remove take %0 for the agent on the caller's server", async (bus) => {
  const servers = [await bus.tmux(), await bus.tmux()];
  for (const server of servers) await bus.ok(["report", "--state", "idle"], { env: await server.envOf("%0") });
  const env = await servers[1]!.envOf(await servers[1]!.newPane());
  const watch = bus.spawn(["watch", "--id", "%0"], { env });
  await until(async () => {
    for (const id of ["%0", "%0-2"]) await bus.ok(["report", "--id", id, "--state", "working"]);
    return watch.stdout.includes("\n");
  }, "an event");
  assert.equal(JSON.parse(watch.stdout.split("\n")[0]!).id, "%0-2");
  await bus.ok(["remove", "--id", "%0"], { env });
  assert.deepEqual(await roster(bus), ["%0 working null %0"]);
});

e2e("after a restart, remove takes %0 for the dead agent, except in the new %0 itself", async (bus) => {
  const tmux = await bus.tmux();
  await bus.ok(["report", "--state", "idle"], { env: await tmux.envOf("%0") });
  await tmux.restart();
  const env = await tmux.envOf("%0");
  await bus.ok(["report", "--state", "idle"], { env });
  await bus.ok(["remove", "--id", "%0"], { env });
  assert.deepEqual(await roster(bus), ["%0 gone null %0"]);
  await bus.ok(["report", "--state", "idle"], { env });
  await bus.ok(["remove", "--id", "%0"], { env: await tmux.envOf(await tmux.newPane()) });
  assert.deepEqual(await roster(bus), ["%0-2 idle null %0"]);
});

e2e("a mention of %0, and the answer to an ask from %0, reach the agent on the right server", async (bus) => {
  const { first, second, servers } = await twoServers(bus);
  await bus.ok(thread("post --as pat", "@%0 near you"), { env: await servers[1].envOf(await servers[1].newPane()) });
  await bus.ok(thread("post --as pat", "@%0-2, by your id"));
  await bus.ok(thread("post --as pat", "@%0 from outside"));
  const [one, two] = [await heard(first, "one"), await heard(second, "two")];
  assert.deepEqual([one, two].map((text) => text.match(/near you|by your id|from outside/g)), [
    ["from outside"],
    ["near you", "by your id"],
  ]);

  const { Seq } = JSON.parse((await first.order({ line: "muxbus thread ask --as a --json 'which port?'" })).stdout);
  assert.equal(await exitOf(second, "thread post --as a hello"), 0);
  await bus.ok(thread(`answer ${Seq} --as pat 8080`));
  assert.deepEqual([await heard(first, "one"), await heard(second, "two")].map((text) => /8080/.test(text)), [
    true,
    false,
  ]);
});

e2e("after a restart, the unnamed agent in %0 leaves the earlier one's record for resume", async (bus) => {
  const tmux = await bus.tmux();
  await (await Program.start(bus, tmux, "", "%0")).begin("one");
  await tmux.restart();
  await (await Program.start(bus, tmux, "", "%0")).begin("two");
  assert.deepEqual(await roster(bus), ["%0 gone one %0", "%0-2 working two %0"]);
});
