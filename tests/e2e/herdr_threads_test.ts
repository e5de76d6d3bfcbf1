import assert from "node:assert/strict";
import { onHerdr } from "../herdr/rig.ts";
import { type Sandbox, until } from "../support/e2e.ts";

type Env = Record<string, string>;

function post(bus: Sandbox, env: Env, text: string, as = "ada") {
  return bus.ok(["thread", "post", "--as", as, text], { env });
}

async function threads(bus: Sandbox, ...flags: string[]): Promise<string[]> {
  return (await bus.json(["thread", "list", "--json", ...flags])).map(({ ID }: Env) => ID);
}

onHerdr("mentions reach herdr agents by name, label and directory, and @all stays at home", async (herdr, bus) => {
  Deno.mkdirSync(`${bus.home}/dotfiles`);
  const agents = await Promise.all([
    herdr.start({ name: "reviewer" }),
    herdr.start({ label: "Docs" }),
    herdr.start({ cwd: `${bus.home}/dotfiles`, workspace: "other" }),
  ]);
  const env = herdr.envOf(herdr.bare({}));
  const { stderr } = await post(bus, env, "@Reviewer @docs @dotfiles look");
  assert.equal(stderr.match(/told /g)?.length, 3, stderr);
  const all = await post(bus, env, "@all stop");
  assert.equal(all.stderr.match(/told |queued |could not/g)?.length, 2, all.stderr);
  // The first mention started a turn, so this one may have to wait for its end.
  for (const { fake } of agents.slice(0, 2)) await fake.waitForPrompts(2);
  const [named, everybody] = ["@Reviewer @docs @dotfiles look", "@all stop"];
  assert.deepEqual(
    agents.map(({ fake }) => fake.prompts.map((prompt) => /^\[thread shop\] ada\S*: (.*)/.exec(prompt)?.[1])),
    [[named, everybody], [named, everybody], [named]],
  );
});

onHerdr("a mention of a working herdr agent is typed once, when herdr says that it rests", async (herdr, bus) => {
  const agent = await herdr.start({ name: "reviewer", status: "working" });
  const env = herdr.envOf(herdr.bare());
  assert.match((await post(bus, env, "@reviewer look")).stderr, /queued for reviewer/);
  assert.equal(await agent.fake.received(), "");
  herdr.setStatus(agent, "idle");
  assert.equal((await agent.fake.waitForPrompts(1)).length, 1);
});

onHerdr("a turn that a mention starts can be waited for, even if herdr misses it", async (herdr, bus) => {
  const agent = await herdr.start({ name: "reviewer" });
  assert.match((await post(bus, herdr.envOf(herdr.bare()), "@reviewer look")).stderr, /told reviewer/);
  // herdr says `idle` all along, so only a turn that was marked can end in `done`.
  const { result } = await bus.json(["wait", "--id", "reviewer", "--state", "done", "--timeout", "25"]);
  assert.deepEqual([result.state, agent.fake.prompts.length], ["done", 1]);
});

onHerdr("a write gives herdr the writer's name, and is posted even if herdr refuses it", async (herdr, bus) => {
  const [first, second] = [herdr.bare({}), herdr.bare({})];
  const env = herdr.envOf(first);
  herdr.move(first, "other");
  assert.match((await post(bus, env, "one", "Shop/API")).stdout, /\(other\): one/);
  assert.match((await post(bus, herdr.envOf(second), "two", "shop-api")).stdout, /\(shop\): two/);
  assert.deepEqual([herdr.agentIn(first)!.name, herdr.agentIn(second)!.name], ["shop-api", undefined]);
  await bus.ok(["thread", "register", "--clear"], { env });
  assert.equal(herdr.agentIn(first)!.name, undefined);
});

onHerdr("a workspace's thread outlives a rename, closes with it, and stays closed", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  assert.deepEqual(await threads(bus), ["global"]);
  await post(bus, env, "one");
  herdr.renameWorkspace("w1", "store");
  assert.match((await post(bus, env, "two")).stdout, /\(shop\): two/);
  assert.match((await bus.ok(["thread", "list"])).stdout, /^shop +store +2 /m);

  herdr.closeWorkspace("w1");
  await until(async () => (await threads(bus, "--closed")).includes("shop"), "the thread to close");
  await herdr.restart();
  const successor = herdr.bare();
  assert.equal(successor.workspace, "w1");
  assert.match((await post(bus, herdr.envOf(successor), "three")).stdout, /\(shop-\w+\): three/);
  assert.deepEqual(await threads(bus, "--closed"), ["shop"]);
  assert.match((await bus.ok(["thread", "log", "--thread", "shop"])).stdout, /one[^]*two\n$/);
});

onHerdr("a herdr that is down, fails or hangs closes no thread, and loses no post", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  await post(bus, env, "one");
  const window = await herdr.tmux.newWindow(undefined, { name: "marker" });
  await post(bus, await herdr.tmux.envOf(window), "two");
  herdr.fault = "server_not_running";
  herdr.closeWorkspace("w1");
  assert.match((await post(bus, env, "three")).stdout, /\(global\): three/);

  // The closing of a tmux window's thread shows that the daemon has judged every workspace during the fault.
  herdr.fault = "hang";
  await herdr.tmux.run("kill-window", "-t", window);
  assert.deepEqual(await until(async () => (await threads(bus, "--closed"))[0], "a thread to close"), "marker");
  for (const fault of ["server_not_running", "lost", "garbled"]) {
    herdr.fault = fault;
    assert.match((await bus.ok(["thread", "list"])).stdout, /^shop +w1 /m, fault);
  }
  assert.deepEqual(await threads(bus, "--closed"), ["marker"]);
});
