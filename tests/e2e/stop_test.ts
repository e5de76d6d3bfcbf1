import assert from "node:assert/strict";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox, type Tmux, until } from "../support/e2e.ts";
import { isAlive } from "../support/process.ts";
import { countTmuxCalls } from "../support/typing_log.ts";

const as = (state: string) => ["--state", state, "--agent", "claude"];
const panesOf = async (tmux: Tmux) => (await tmux.run("list-panes", "-a", "-F", "#{pane_id}")).split("\n");
const recordOf = async (bus: Sandbox, id: string) => (await bus.json(["get", "--id", id])).result;

e2e("stop ends a team but not its caller, frees its claims, and closes only spawn's panes", async (bus) => {
  const tmux = await bus.tmux();
  await tmux.run("set-option", "-g", "remain-on-exit", "on");
  const env = { ...await tmux.envOf(tmux.pane), MUXBUS_ID: "shop/lead" };
  await bus.ok(["report", "--state", "idle"], { env });
  const spawned = new FakeAgent(bus, tmux, { report: as("done") });
  await spawned.attach((await bus.ok(["spawn", "--id", "shop/a", "--", ...spawned.argv], { env })).stdout.trim());
  const byHand = await FakeAgent.named(bus, tmux, "shop/b", { report: as("idle") }, { inShell: true });
  const menu = { report: as("blocked"), menu: ["Yes", "No"] };
  const asking = await FakeAgent.named(bus, tmux, "shop/c", menu, { inShell: true });
  for (const name of ["a", "c"]) await bus.ok(["thread", "claim", `db-${name}`, "--as", `shop/${name}`]);

  const { code, stdout, stderr } = await bus.run(["stop", "--prefix", "shop/"], { env });
  assert.equal(code, 1);
  assert.deepEqual(stdout.trim().split("\n").sort(), ["shop/a: stopped; released db-a", "shop/b: stopped"]);
  assert.match(stderr, /^muxbus: shop\/c is blocked, in the middle of a turn.*--force\n$/);
  assert.deepEqual([spawned.prompts, byHand.prompts, await asking.received()], [["/exit"], ["/exit"], ""]);
  assert.deepEqual([spawned, byHand, asking].map(({ pid }) => isAlive(pid)), [false, false, true]);
  assert.match((await bus.ok(["thread", "status"])).stdout, /^(?![^]*db-a)[^]*db-c/);

  const forced = await bus.json(["stop", "--id", "shop/c", "--force", "--json"]);
  assert.deepEqual(forced, { stopped: [{ id: "shop/c", by: "signal", released: ["db-c"] }], failed: [] });
  assert.deepEqual([asking.answers, isAlive(asking.pid)], [[], false]);
  assert.deepEqual(await panesOf(tmux), [tmux.pane, byHand.pane, asking.pane]);
  for (const id of ["shop/a", "shop/c"]) {
    const { state, failure } = await recordOf(bus, id);
    assert.deepEqual([state, failure], ["ended", null]);
  }
  assert.equal((await recordOf(bus, "shop/lead")).state, "idle");
});

e2e("stop waits for a screen that lags behind the end of a turn, but not for a turn that runs on", async (bus) => {
  const tmux = await bus.tmux();
  const lagging = await FakeAgent.named(bus, tmux, "ada", { report: as("done"), busy: true });
  const working = await FakeAgent.named(bus, tmux, "bob", { report: as("done"), busy: true });
  const looks = await countTmuxCalls(bus, `-t ${lagging.pane} `);
  const [stopped, refused] = [bus.run(["stop", "--id", "ada"]), bus.run(["stop", "--id", "bob"])];
  await until(() => looks() >= 3, "stop to look at the screen again");
  // As the daemon does when a screen lags for long.
  await bus.ok(["report", "--id", "ada", "--state", "working"]);
  await lagging.show({});
  await bus.ok(["report", "--id", "ada", "--state", "done"]);
  assert.deepEqual([(await stopped).stdout, lagging.prompts], ["ada: stopped\n", ["/exit"]]);
  assert.match((await refused).stderr, /bob is working, in the middle of a turn/);
  assert.equal(await working.received(), "");
});

e2e("stop reports no success for an agent that it did not see gone", async (bus) => {
  const tmux = await bus.tmux();
  const drafting = new FakeAgent(bus, tmux, { report: as("idle"), draft: "half a thought" }).posingAs("claude");
  await drafting.attach(await tmux.newWindow(`exec ${drafting.line}`, { env: { MUXBUS_ID: "ada" } }));
  await bus.ok(["report", "--id", "afar", "--state", "idle"]);
  // The program in its pane is of its kind, but is another agent's.
  await bus.ok(["report", "--id", "before", ...as("idle"), "--pane", drafting.pane], {
    env: await tmux.envOf(tmux.pane),
  });
  const cases: [string[], number, RegExp][] = [
    [["--id", "before", "--force"], 1, /no process of before is known/],
    [["--id", "ada"], 1, /holds a draft/],
    [["--id", "afar", "--force"], 1, /no process of afar is known/],
    [["--id", "nobody"], 1, /unknown agent/],
    [["--prefix", "nobody"], 1, /no other agent/],
    [["--prefix", ""], 2, /is empty/],
    [[], 2, /either --id or --prefix/],
  ];
  await Promise.all(cases.map(async ([args, code, reason]) => {
    const result = await bus.run(["stop", ...args]);
    assert.deepEqual([result.code, result.stdout], [code, ""]);
    assert.match(result.stderr, reason);
  }));
  assert.deepEqual([await drafting.received(), (await recordOf(bus, "ada")).state], ["", "idle"]);
});
