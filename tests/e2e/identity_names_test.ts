import assert from "node:assert/strict";
import { Program, roster } from "../hook/program_driver.ts";
import { e2e } from "../support/e2e.ts";
import { exitOf, mayEdit } from "./identity_rig.ts";
import { holds } from "./leases_rig.ts";

const WARNING = /warning: ada and ada-2 were started as ada; give each agent its own MUXBUS_ID\n$/;

for (const [where, prefix] of [["in two panes", ""], ["outside any pane", "env -u TMUX -u TMUX_PANE"]]) {
  e2e(`two agents with one MUXBUS_ID ${where} are both listed, with a warning, and keep their ids`, async (bus) => {
    const tmux = await bus.tmux();
    const start = async (session: string) =>
      await (await Program.start(bus, tmux, `${prefix} MUXBUS_ID=ada`)).begin(session);
    const [first, second] = [await start("one"), await start("two")];
    const [here, there] = prefix ? ["-", "-"] : [first.pane, second.pane];
    await second.hook("Stop", "two");
    assert.deepEqual(await roster(bus), [`ada working one ${here}`, `ada-2 done two ${there}`]);
    assert.match((await bus.ok(["list"])).stderr, WARNING);

    await first.hook("SessionEnd", "one");
    await second.hook("SessionEnd", "two", { reason: "clear" });
    await second.hook("SessionStart", "three", { source: "clear" });
    assert.deepEqual(await roster(bus), [`ada ended one ${here}`, `ada-2 idle three ${there}`]);
    assert.equal((await bus.ok(["list"])).stderr, "");
  });
}

e2e("agents with one MUXBUS_ID that report by command get two records, and a dead one's id is taken", async (bus) => {
  const tmux = await bus.tmux();
  const start = async (state: string) => {
    const agent = await Program.start(bus, tmux, "MUXBUS_ID=ada");
    assert.equal(await exitOf(agent, `report --state ${state}`), 0);
    return agent;
  };
  const [first, second] = [await start("working"), await start("blocked")];
  assert.equal(await exitOf(second, "report --id ada --state done"), 0);
  assert.deepEqual(await roster(bus), [`ada working null ${first.pane}`, `ada-2 done null ${second.pane}`]);
  const env = { MUXBUS_HOME: `${bus.root}/imported` };
  await bus.ok(["import", "-"], { env, stdin: (await bus.ok(["export"])).stdout });
  assert.match((await bus.ok(["list"], { env })).stderr, WARNING);

  await first.crash();
  const third = await start("idle");
  assert.deepEqual(await roster(bus), [`ada idle null ${third.pane}`, `ada-2 done null ${second.pane}`]);
});

e2e("a holder that thread register renames can still edit, extend and release", async (bus) => {
  const agent = await (await Program.start(bus, await bus.tmux())).begin("one");
  assert.equal(await exitOf(agent, "thread claim path:a.txt gpu db --ttl 5m"), 0);
  assert.equal(await exitOf(agent, "thread register --as bob"), 0);
  await agent.hook("SessionEnd", "one", { reason: "clear" });
  await agent.hook("SessionStart", "two", { source: "clear" });
  assert.deepEqual(await roster(bus), [`bob idle two ${agent.pane}`]);
  assert.deepEqual(await mayEdit(bus, agent, "two"), [true, true]);
  assert.equal(await exitOf(agent, "thread claim gpu --ttl 1h"), 0);
  assert.equal(await exitOf(agent, "thread release gpu --as eve"), 1);
  assert.equal(await exitOf(agent, "thread release db --as bob"), 0);

  assert.equal(await exitOf(agent, "thread claim printer"), 0);
  assert.equal(await exitOf(agent, "thread register --clear"), 0);
  assert.deepEqual(await roster(bus), [`${agent.pane} working two ${agent.pane}`]);
  const env = `MUXBUS_HOME=${bus.root}/imported`;
  const release = "muxbus thread release path:a.txt gpu printer";
  const { code, stderr } = await agent.order({
    line: `muxbus export | ${env} muxbus import - && ${env} ${release} && ${release}`,
  });
  assert.equal(code, 0, stderr);
  assert.deepEqual(await holds(bus), []);
});
