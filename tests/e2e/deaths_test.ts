import assert from "node:assert/strict";
import { hook, Program, recordOf } from "../hook/program_driver.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";

const MUXBUS_NOTIFY = 'echo "$MUXBUS_NOTIFY_KIND|$1" >> "$HOME/told"';

const told = (bus: Sandbox) => Deno.readTextFileSync(`${bus.home}/told`).trimEnd().split("\n");
const reportAll = (bus: Sandbox, ...reports: object[]) =>
  withPeers(bus.socket, async (connect) => {
    const peer = await connect();
    for (const report of reports) await peer.call("agent.report", report);
  });

e2e("the daemon tells of a crash and of each failure once, and of a lost server once in all", async (bus) => {
  await serve(bus, { env: { MUXBUS_NOTIFY, MUXBUS_NOTIFY_AFTER: "0.001" } });
  const [tmux, other] = [await bus.tmux(), await bus.tmux()];
  const start = async (id: string, server = tmux) =>
    await (await Program.start(bus, server, `MUXBUS_ID=${id}`)).begin(id);
  const [ada, bob] = await Promise.all([start("ada"), start("bob"), start("cy", other), start("dee", other)]);
  await bob.hook("SessionEnd", "bob", { reason: "prompt_input_exit" });
  await Promise.all([ada.crash(), bob.crash(), other.run("kill-server")]);
  const limit = { id: "eve", state: "done", failure: "limit", message: "429" };
  await reportAll(bus, limit, limit, { id: "fay", state: "blocked", message: "rm -r build" });
  await until(() => told(bus).length >= 4, "four notifications");
  await reportAll(bus, { id: "eve", failure: "error", message: "500" });
  await until(() => told(bus).length >= 5, "a fifth");
  assert.deepEqual(told(bus).sort().map((line) => line.replace("dee, cy", "cy, dee").replace(/for \w+/, "for T")), [
    "blocked|muxbus: fay has been blocked for T: rm -r build",
    "crash|muxbus: ada crashed while working: the task",
    "error|muxbus: eve failed: 500",
    "limit|muxbus: eve hit a usage limit: 429",
    "server|muxbus: the tmux server is gone, with 2 agents: cy, dee; `muxbus resume --all` brings them back",
  ]);
  assert.equal((await bus.ok(["statusline"])).stdout, "3 crashed · 1 failed · 1 blocked\n");
});

e2e("with no daemon, list and wait notice a crash, and an ack clears it for good", async (bus) => {
  const tmux = await bus.tmux();
  const panes = [await tmux.newWindow(), await tmux.newWindow()];
  for (const [index, id] of ["ada", "bob"].entries()) {
    await bus.ok(["report", "--id", id, "--state", "WORKING"], { env: await tmux.envOf(panes[index]!) });
  }
  await bus.ok(["report", "--id", "cy", "--state", "blocked"]);
  Deno.kill(await until(() => bus.daemonPid(), "the daemon"), "SIGKILL");
  await tmux.run("kill-pane", "-t", panes[0]!);
  assert.match((await bus.ok(["list"])).stdout, /^ID.*\nada +crash \(gone\).*\ncy +blocked/);
  assert.equal((await recordOf(bus)).failure, "crash");
  const waiting = bus.json(["wait", "--id", "bob", "--state", "failed", "--timeout", "30"]);
  await tmux.run("kill-pane", "-t", panes[1]!);
  assert.equal((await waiting).result.failure, "crash");
  assert.equal((await bus.ok(["ack", "--prefix", "a"])).stdout, "ada: working (crash cleared)\n");
  assert.match((await bus.ok(["list"])).stdout, /\nada +gone/);
  const { agents } = await bus.json(["history", "--json"]);
  assert.deepEqual(agents.map(({ id, deaths }: Record<string, string>) => id + deaths), ["ada1", "bob1", "cy0"]);
});

e2e("with no daemon, get notices a crash, and a wait for done names the failure", async (bus) => {
  const ada = await (await Program.start(bus, await bus.tmux(), "MUXBUS_ID=ada")).begin("one");
  await ada.hook("StopFailure", "one", { error: "unknown", last_assistant_message: "API Error: 500" });
  const { stderr } = await bus.ok(["wait", "--id", "ada", "--state", "done"]);
  assert.equal(stderr, "muxbus: ada failed: API Error: 500\n");
  Deno.kill(await until(() => bus.daemonPid(), "the daemon"), "SIGKILL");
  await ada.crash();
  assert.equal((await recordOf(bus)).failure, "crash");
});

e2e("a lead waits for its team without itself, is told who is out, and removes the team", async (bus) => {
  await serve(bus);
  const states = { "s/lead": "working", "s/a": "done", "s/b": "working", other: "idle" };
  await reportAll(bus, ...Object.entries(states).map(([id, state]) => ({ id, state })));
  const wait = ["wait", "--prefix", "s/", "--all", "--state", "Done", "--timeout", "0.2"];
  for (const env of [{ MUXBUS_ID: "s/lead" }, { MUXBUS_ID: "s/lead", MUXBUS_SOCKET: bus.socket }]) {
    const { code, stdout, stderr } = await bus.run(wait, { env });
    assert.deepEqual([code, JSON.parse(stdout).error.pending], [2, ["s/b"]]);
    assert.match(stderr, /still out: s\/b\n/);
  }
  assert.equal((await bus.run(["remove", "--prefix", ""])).code, 2);
  assert.deepEqual((await bus.json(["remove", "--prefix", "s/"])).result.ids, ["s/lead", "s/a", "s/b"]);
  assert.equal((await bus.json(["list", "--json"])).length, 1);
});

e2e("the history shows a denial and an answered ask, as harmless text", async (bus) => {
  await bus.ok(["thread", "claim", "path:a.txt", "--as", "bob"]);
  await hook(bus, "ada", "PreToolUse", { tool_name: "Edit", tool_input: { file_path: `${bus.cwd}/a.txt` } });
  const { Seq } = await bus.json(["thread", "ask", "--as", "ada", "--json", "may I?\x1b[2J"]);
  assert.match((await bus.ok(["history"])).stdout, /^now +ada +waiting for \w+ +asked: may I\?\\x1b\[2J$/m);
  await bus.ok(["thread", "answer", "--as", "bob", String(Seq), "yes"]);
  const { stdout } = await bus.ok(["history", "--id", "ada"]);
  assert.match(stdout, /ada +collided +.*a\.txt is held by bob.*\n.*ada +waited \w+ +asked: may I/);
  assert.match(stdout, /\n1 agent from .*: 1 collision, \w+ spent waiting for a person\n$/);
});
