import assert from "node:assert/strict";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { currentPane } from "../../src/panes/current_pane.ts";
import { openStore } from "../../src/store/store.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";

type Env = Record<string, string>;

async function column(bus: Sandbox, field: string, flags: string[] = [], env?: Env) {
  const agents: Env[] = await bus.json(["list", "--json", ...flags], { env });
  return Object.fromEntries(agents.map((agent) => [agent.id, agent[field]]));
}

async function report(bus: Sandbox, env: Env, ...flags: string[]) {
  return (await bus.json(["report", "--state", "working", ...flags], { env })).result;
}

e2e("list shows where agents are, by session, and which panes have gone", async (bus) => {
  const tmux = await bus.tmux();
  await tmux.run("rename-window", "-t", tmux.pane, "my api");
  const pane = await tmux.newSession("side");
  await tmux.run("rename-window", "-t", pane, "ui");
  const [main, side] = [await tmux.envOf(tmux.pane), await tmux.envOf(pane)];
  await Promise.all([report(bus, main), report(bus, side, "--id", "b"), report(bus, {}, "--id", "c")]);
  assert.deepEqual(await column(bus, "where"), { "%0": "main:0 my api", b: "side:0 ui", c: "" });
  assert.deepEqual(await column(bus, "pane", ["--here"], main), { "%0": "%0" });
  assert.deepEqual(await column(bus, "pane", ["--session", "side"], main), { b: pane });

  await tmux.run("kill-pane", "-t", pane);
  assert.deepEqual(await column(bus, "state"), { "%0": "working", b: "gone", c: "working" });
  assert.equal((await bus.json(["get", "--id", "b"])).result.state, "working");
  await tmux.restart();
  const reused = await tmux.envOf(tmux.pane);
  assert.deepEqual(await column(bus, "state", [], reused), { "%0": "gone", b: "gone", c: "working" });
});

e2e("an agent is stale when it was at work, has gone silent, and its pane is at a shell", async (bus) => {
  const tmux = await bus.tmux();
  const busy = await tmux.newPane("exec sleep 600");
  await until(async () => await tmux.run("display", "-p", "-t", busy, "#{pane_current_command}") === "sleep", "sleep");
  const store = openStore(bus.env, { clock: () => Date.now() - 61_000 });
  const { reports } = openRegistry(store, bus.env);
  for (const [id, state, pane] of [["quit", "blocked", "%0"], ["over", "done", "%0"], ["slow", "working", busy]]) {
    await reports.submit({ id, state, place: currentPane(await tmux.envOf(pane)) });
  }
  store.close();
  await report(bus, await tmux.envOf(tmux.pane), "--id", "fresh");
  assert.deepEqual(await column(bus, "state"), { quit: "stale", over: "done", slow: "working", fresh: "working" });
});

e2e("reporting for another agent does not move it to the caller's pane", async (bus) => {
  const tmux = await bus.tmux();
  const pane = await tmux.newPane();
  const [boss, worker] = [await tmux.envOf(tmux.pane), await tmux.envOf(pane)];
  await Promise.all([report(bus, worker, "--id", "worker"), report(bus, {}, "--id", "outside")]);
  assert.equal((await report(bus, boss, "--id", "worker")).pane, pane);
  assert.equal((await report(bus, { ...boss, MUXBUS_ID: "boss" }, "--id", "new")).pane, null);
  assert.equal((await report(bus, boss, "--id", "boss")).pane, tmux.pane);
  assert.equal((await report(bus, boss, "--id", "outside")).pane, null);
  assert.equal((await report(bus, boss)).id, "boss");
  assert.equal((await report(bus, boss, "--id", "new", "--pane", pane)).pane, pane);
  assert.equal((await report(bus, { ...boss, MUXBUS_ID: "worker" })).pane, tmux.pane);
});
