import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { allProcesses } from "../../src/platform/process/processes.ts";
import { isAlive, type Sandbox } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { TIMEOUT, until } from "./rig/until.ts";

const MUXBUS_NOTIFY = 'echo "$MUXBUS_NOTIFY_KIND $MUXBUS_NOTIFY_AGENT" >> "$HOME/told"';

const told = (bus: Sandbox) =>
  existsSync(`${bus.home}/told`) ? Deno.readTextFileSync(`${bus.home}/told`).trimEnd().split("\n") : [];
const failureOf = async (bus: Sandbox, id: string) => (await bus.json(["get", "--id", id])).result.failure;
const kindsOf = async (bus: Sandbox, id: string) =>
  (await bus.json(["history", "--id", id, "--json"])).entries.map(({ kind }: { kind: string }) => kind);

async function pidOf({ bus, id }: Member) {
  let pid = 0;
  await withPeers(bus.socket, async (connect) => {
    pid = (await (await connect()).call("agent.get", { id, detail: true })).process.pid;
  });
  return pid;
}

eachAgent("kill -9 and a lost server are crashes that notify; an exit and a suspension are not", async (agent, bus) => {
  await serve(bus, { env: { MUXBUS_NOTIFY } });
  await bus.ok(["setup"]);
  const start = async (id: string) => {
    const member = new Member(id, agent, bus);
    if (id === "leaver") await member.join();
    else await agent.start({ as: id, columns: 120, rows: 40 }).then(() => agent.idle());
    if (!agent.driver.silentAtStart) await member.reaches("idle");
    await member.greet();
    return { member, pid: await pidOf(member) };
  };

  const leaver = await start("leaver");
  await agent.quit();
  await until(() => !isAlive(leaver.pid), "the exit");

  agent.model.script({ say: "Once." });
  const command = [agent.name, ...agent.driver.oneTurn, "hello"].join(" ");
  await agent.tmux.newWindow(`exec ${command}`, { env: { ...agent.variables(), MUXBUS_ID: "once" }, cwd: bus.cwd });
  await bus.ok(["wait", "--id", "once", "--state", "ended,failed", ...TIMEOUT]);

  const sleeper = await start("sleeper");
  Deno.kill(sleeper.pid, "SIGSTOP");
  const victim = await start("victim");
  Deno.kill(victim.pid, "SIGKILL");
  // No command runs meanwhile, so it is the daemon that notices.
  await until(() => told(bus).length > 0, "a notification");
  assert.deepEqual(told(bus), ["crash victim"]);
  assert.match((await bus.ok(["list"])).stdout.split("\n")[1]!, /^victim +crash/);
  assert.deepEqual(await kindsOf(bus, "victim"), ["started", "finished", "died"]);
  for (const id of ["leaver", "once"]) {
    assert.deepEqual([await failureOf(bus, id), await kindsOf(bus, id)], [null, ["started", "finished", "exited"]], id);
  }
  assert.equal(await failureOf(bus, "sleeper"), null);
  Deno.kill(sleeper.pid, "SIGCONT");

  await bus.ok(["remove", "--id", "victim"]);
  await start("last");
  await agent.tmux.run("kill-server");
  await until(() => told(bus).length > 1, "word of the server");
  for (const id of ["sleeper", "last"]) {
    await until(async () => await failureOf(bus, id) === "crash", `the crash of ${id}`);
  }
  await withPeers(bus.socket, async (connect) => {
    await (await connect()).call("agent.report", { id: "marker", state: "done", failure: "error" });
  });
  await until(() => told(bus).includes("error marker"), "a later failure");
  assert.deepEqual(told(bus), ["crash victim", "server ", "error marker"]);
});

eachAgent("the signals of a shutdown are a crash, whether they reach its pane or tmux first", async (agent, bus) => {
  await serve(bus);
  await bus.ok(["setup"]);
  const treeOf = (
    pid: number,
  ): number[] => [pid, ...allProcesses().filter(({ parent }) => parent === pid).flatMap((child) => treeOf(child.pid))];
  for (const [id, root] of [["pane", "#{pane_pid}"], ["server", "#{pid}"]] as const) {
    const member = new Member(id, agent, bus);
    if (id === "pane") await member.join();
    else await agent.start({ as: id, columns: 120, rows: 40 }).then(() => agent.idle());
    if (!agent.driver.silentAtStart) await member.reaches("idle");
    await member.greet();
    const pid = await pidOf(member);
    const pids = treeOf(Number(await agent.tmux.run("display", "-p", "-t", agent.pane, root)));
    for (const signal of ["SIGTERM", "SIGHUP"] as const) {
      for (const each of pids) await Promise.try(() => Deno.kill(each, signal)).catch(() => {});
    }
    await until(() => !isAlive(pid), "the exit");
    await bus.ok(["wait", "--id", id, "--state", "failed", ...TIMEOUT]);
  }
  for (const id of ["pane", "server"]) assert.deepEqual(await kindsOf(bus, id), ["started", "finished", "died"], id);
});
