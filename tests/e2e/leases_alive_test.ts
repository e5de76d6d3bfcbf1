import assert from "node:assert/strict";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, until } from "../support/e2e.ts";
import { check, holds, inOneShell, slay, started, thread } from "./leases_rig.ts";

const TIED = thread("claim browser --as ada --while-alive");

e2e("a claim tied to MUXBUS_PID ends with that process, and a plain claim does not", async (bus) => {
  const agent = bus.start(["sleep", "600"]);
  const env = { MUXBUS_PID: String(agent.pid) };
  await bus.ok(TIED, { env });
  await bus.ok(thread("claim gpu --as ada"), { env });
  const waiter = await started(bus, thread("claim browser --as bob --wait 10m"), "waiting up to");
  await slay(agent.pid);
  assert.equal((await waiter.closed).code, 0);
  assert.equal((await bus.run(thread("claim gpu --as bob"))).code, 1);
});

e2e("a process that cannot be asked about is not taken for gone", async (bus) => {
  const agent = bus.start(["sleep", "600"]);
  const env = { MUXBUS_PID: String(agent.pid), MUXBUS_HOST: "elsewhere" };
  await bus.ok(TIED, { env });
  await slay(agent.pid);
  assert.equal((await bus.run(thread("claim browser --as bob"))).code, 1);
  assert.equal(await check(bus, "--token 1"), 0);
  assert.equal(await check(bus, "--token 1", env), 1);
});

e2e("a claim from a pane outlasts a tmux that cannot be reached, and ends when the pane closes", async (bus) => {
  const tmux = await bus.tmux();
  const pane = await tmux.newPane();
  await tmux.type(pane, `muxbus ${TIED.join(" ")}; echo status $?`);
  await tmux.waitFor(pane, "status 0");
  const env = await tmux.envOf(tmux.pane);
  await Deno.rename(tmux.socket, `${tmux.socket}.away`);
  assert.match((await bus.run(thread("claim browser --as bob"), { env })).stderr, /held by ada.*while alive/);
  await Deno.rename(`${tmux.socket}.away`, tmux.socket);
  await tmux.run("kill-pane", "-t", pane);
  await until(async () => (await holds(bus)).length === 0, "the end of the claim");
});

e2e("a claim ends when its agent reports ended, and stays ended when the name comes back", async (bus) => {
  inOneShell(bus);
  const report = (state: string) => bus.ok(["report", "--id", "ada", "--state", state]);
  await report("ended");
  await report("working");
  await bus.ok(TIED);
  await report("done");
  assert.equal(await check(bus, "--as ada"), 0);
  await report("ended");
  await report("idle");
  assert.equal(await check(bus, "--as ada"), 1);
});

e2e("a break is recorded and its holder is told, in its pane and when it releases", async (bus) => {
  const tmux = await bus.tmux();
  const ada = await FakeAgent.named(bus, tmux, "ada");
  const env = { ...await tmux.envOf(ada.pane), MUXBUS_ID: "ada" };
  await bus.ok(thread("claim browser"), { env });
  await bus.ok(thread("break browser --as pat --why", "gone home"));
  assert.match((await ada.waitForPrompts(1))[0]!, /pat: broke your lease on browser.*gone home/);
  assert.match((await bus.ok(thread("log --all"))).stdout, /pat.*gone home/);
  assert.match((await bus.run(thread("release browser"), { env })).stderr, /was broken at .* by pat.*gone home/);
  assert.match((await bus.run(thread("break browser --as pat --why again"))).stderr, /nobody holds browser/);
});
