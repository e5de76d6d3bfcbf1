import assert from "node:assert/strict";
import { filesUnder } from "../../scripts/lib/project.ts";
import { allLinks } from "../../src/threads/workspace_links.ts";
import { closeOrphanedThreads } from "../../src/threads/cleanup/orphans.ts";
import { Crew, fromPat } from "../mentions/crew.ts";
import { isAlive, until } from "../support/e2e.ts";
import { commandLine } from "../support/process.ts";
import { bodies, daemonOf, shared, TOKEN } from "./rig.ts";

const claim = (who: string, ...more: string[]) => ["thread", "claim", "gpu", "--as", who, "--ttl", "5m", ...more];

shared("two hosts exclude and wake each other, through a restart of the server", async (site) => {
  const { north, south } = site;
  north.env.MUXBUS_PID = "shell";
  await north.ok(claim("ada"));
  await north.ok(["report", "--id", "ada", "--state", "working"]);
  assert.match((await south.run(claim("bob"))).stderr, /gpu is held by ada/);
  const daemon = await daemonOf(north);
  const finish = `${north.root}/finish`;
  const running = ["sh", "-c", `echo running; until [ -e ${finish} ]; do sleep 0.1; done`];
  const wrapper = north.spawn(["thread", "with", "db", "--as", "cy", "--ttl", "60s", "--renew", "--", ...running]);
  const waiter = south.spawn(["wait", "--id", "ada", "--state", "done"]);
  const follower = south.spawn(["thread", "log", "--follow"]);
  const queued = south.spawn(claim("bob", "--wait", "2m"));
  await Promise.all([wrapper.waitFor("running"), follower.waitFor("gpu"), queued.waitFor("held by ada")]);

  // The server stays away until this access has given up, so those of the other processes have too.
  const witness = site.store(north, { deadlineMs: 12_000 });
  await witness.read(() => {});
  await site.crash();
  await assert.rejects(witness.read(() => {}), { code: "store_busy" });
  await site.start();

  assert.match((await south.run(["thread", "claim", "db", "--as", "di", "--ttl", "1m"])).stderr, /held by cy/);
  await north.ok(["thread", "release", "gpu", "--as", "ada"]);
  await north.ok(["thread", "post", "--as", "ada", "back again"]);
  await north.ok(["report", "--id", "ada", "--state", "done"]);
  await Deno.writeTextFile(finish, "");
  await follower.waitFor("back again");
  for (const process of [queued, waiter, wrapper]) assert.equal((await process.closed).code, 0, `${process}`);
  assert.match((await north.run(claim("ada"))).stderr, /gpu is held by bob/);
  assert.equal(waiter.stderr + follower.stderr, "");
  assert.equal(await daemonOf(north), daemon);
  assert.ok(!commandLine(daemon).includes(TOKEN));
  for (const file of filesUnder(north.state).filter((path) => !path.endsWith(".sock"))) {
    assert.ok(!Deno.readTextFileSync(file).includes(TOKEN), file);
  }
});

shared("fifty simultaneous posts from two hosts all land once", async ({ north, south }) => {
  const posts = Array.from({ length: 50 }, (_, index) => `post ${index}`);
  await Promise.all(posts.map((body, index) => (index % 2 ? north : south).ok(["thread", "post", "--as", "a", body])));
  assert.deepEqual((await bodies(north)).sort(), posts.sort());
});

shared("a question asked on one host is answered from the other", async ({ north, south }) => {
  const asker = north.spawn(["thread", "ask", "--as", "ada", "--wait", "2m", "which port?"]);
  const ask = await until(async () => (await south.json(["thread", "asks", "--json"]))[0], "the question");
  await south.ok(["thread", "answer", "--as", "pat", String(ask.Seq), "8080"]);
  assert.match((await asker.closed).stdout, /8080/);
});

shared("a mention is queued for the daemon of its pane's host", async ({ north, south }) => {
  const [here, there] = await Promise.all([Crew.start(north), Crew.start(south)]);
  const [ada, bob] = await Promise.all([here.agent("ada"), there.agent("bob")]);
  await Promise.all([daemonOf(north), daemonOf(south)]);
  // The two servers number their panes alike.
  assert.equal(ada.pane, bob.pane);
  assert.match(await here.post("@bob hello"), /queued.*south/);
  assert.match(await there.post("@ada hello"), /queued.*north/);
  assert.deepEqual(await bob.waitForPrompts(1), [fromPat("@bob hello")]);
  await here.drained();
  assert.deepEqual(await ada.waitForPrompts(1), [fromPat("@ada hello")]);
  assert.equal(bob.prompts.length, 1);
});

shared("only its own host judges a pid, a pane or a workspace", async (site) => {
  const { north, south } = site;
  const crew = await Crew.start(south);
  const bob = await crew.agent("bob");
  await crew.from(bob.pane, "thread", "post", "--as", "bob", "in my window");
  const wrapper = south.spawn([
    "thread",
    "with",
    "gpu",
    "--as",
    "cy",
    "--ttl",
    "5m",
    "--",
    "sh",
    "-c",
    "echo $$; exec sleep 99",
  ]);
  await wrapper.waitFor(/^\d+\n/);
  await daemonOf(south);
  await south.ok(["serve", "--stop"]);
  wrapper.killGroup("SIGKILL");
  await crew.tmux.stop();
  await until(() => !isAlive(wrapper.pid) && !isAlive(parseInt(wrapper.stdout)), "the run to end");

  const linksAfterRetiring = async (host: typeof north) => {
    const store = site.store(host);
    await closeOrphanedThreads(store, host.env, () => Promise.resolve([]));
    return (await store.read(allLinks)).length;
  };
  const wait = ["wait", "--id", "bob", "--state", "done"];
  assert.match((await north.run(claim("ada"))).stderr, /held by cy/);
  assert.equal((await north.run([...wait, "--timeout", "4"])).stderr, "muxbus: bob did not become done within 4s\n");
  assert.equal(await linksAfterRetiring(north), 1);

  await south.ok(["report", "--id", "di", "--state", "idle"]);
  await north.ok(claim("ada", "--wait", "20s"));
  assert.match((await south.run(wait)).stderr, /stopped|gone|exited/);
  assert.equal(await linksAfterRetiring(south), 0);
});

shared("one state directory keeps its own bus and daemon apart from the server's", async ({ north }) => {
  const local = { ...north.env, MUXBUS_STORE: "" };
  await north.ok(["report", "--id", "far", "--state", "idle"]);
  await north.ok(["report", "--id", "near", "--state", "idle"], { env: local });
  assert.notEqual(await daemonOf(north), await daemonOf(north, local));
  await north.ok(claim("ada"));
  await north.ok(claim("bob"), { env: local });
  assert.equal((await north.run(["get", "--id", "near"])).code, 1);
  assert.equal((await north.run(["get", "--id", "far"], { env: local })).code, 1);
});

shared("a spawned agent is on the caller's bus when tmux has the token", async ({ north, south }) => {
  const tmux = await north.tmux();
  const env = await tmux.envOf(await tmux.newWindow());
  await north.ok(["spawn", "--id", "kid", "--", "sh", "-c", "muxbus thread post --thread global hi; sleep 99"], {
    env,
  });
  await until(async () => (await bodies(south)).includes("hi"), "the new agent's post");
});

shared("one name and pane number on two hosts are two holders, and two unnamed agents", async ({ north, south }) => {
  const env = { TMUX_PANE: "%1", MUXBUS_THREAD: "global" };
  await north.ok(["thread", "claim", "gpu", "--as", "claude"], { env });
  assert.equal((await south.run(["thread", "claim", "gpu", "--as", "claude"], { env })).code, 1);
  assert.equal((await south.run(["thread", "release", "gpu", "--as", "claude"], { env })).code, 1);
  for (const host of [north, south]) await host.ok(["report", "--state", "idle"], { env });
  assert.equal((await north.json(["list", "--json"])).length, 2);
});
