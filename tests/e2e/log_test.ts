import assert from "node:assert/strict";
import { openStore, type Store } from "../../src/store/store.ts";
import { closeThread, createThread } from "../../src/threads/lifecycle.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { fill } from "../threads/history.ts";

const LOG = ["thread", "log", "--json"];

async function seed(bus: Sandbox, work: (store: Store) => Promise<unknown>, clock?: () => number) {
  const store = openStore(bus.env, { clock });
  await work(store).finally(() => store.close());
}

async function bodies(bus: Sandbox, ...flags: string[]): Promise<string> {
  return (await bus.json([...LOG, ...flags])).map((message) => message.Body).join(" ");
}

function followed(stdout: string): { Seq: number; Body: string }[] {
  return stdout.trim().split("\n").map((line) => JSON.parse(line));
}

e2e("--unread skips nothing with --limit, --kind or --all, and each reader has its own place", async (bus) => {
  await bus.ok(["thread", "new", "side"]);
  await seed(bus, (store) => fill(store, "global", 3));
  await bus.ok(["thread", "event", "--as", "ada", "changed"]);
  await bus.ok(["thread", "post", "--as", "ada", "--thread", "side", "aside"]);
  const unread = (...flags: string[]) => bodies(bus, "--unread", "--as", "bob", ...flags);
  assert.equal(await unread("--kind", "event"), "changed");
  const { stdout, stderr } = await bus.ok(["thread", "log", "--unread", "--as", "bob", "--limit", "2"]);
  assert.match(stdout + stderr, /m1\n.*m2\n.*1 more unread message/);
  assert.equal(await unread("--all"), "m3 aside");
  assert.equal(await unread("--all"), "");
  assert.equal(await bodies(bus, "--unread", "--as", "cy"), "m1 m2 m3 changed");
});

e2e("what a closed pipe did not take stays unread", async (bus) => {
  await seed(bus, (store) => fill(store, "global", 2));
  // The loop ends once the reader has gone.
  await bus.sh("{ (while echo; do :; done); muxbus thread log --unread --as bob; } | true");
  assert.equal(await bodies(bus, "--unread", "--as", "bob"), "m1 m2");
});

e2e("--grep keeps a pattern's own flags", async (bus) => {
  await bus.run(["thread", "post", "--as", "ada", "one\ntwo"]);
  assert.equal(await bodies(bus, "--grep", "(?s)ONE.two"), "one\ntwo");
});

e2e("--grep searches past the limit, and with --unread marks nothing as read", async (bus) => {
  await seed(bus, (store) => fill(store, "global", 120));
  assert.equal(await bodies(bus, "--grep", "^M(2|119)$"), "m2 m119");
  assert.equal(await bodies(bus, "--grep", "^M(2|119)$", "--unread", "--as", "bob"), "m2 m119");
  assert.equal(await bodies(bus, "--unread", "--as", "bob", "--limit", "1"), "m1");
  assert.match((await bus.run([...LOG, "--grep", "("])).stderr, /^muxbus: .*\n$/);
});

e2e("--follow misses and doubles nothing that is written as it starts, or in a burst", async (bus) => {
  await seed(bus, (store) => fill(store, "global", 2));
  const followers = [["--limit", "200"], ["--unread", "--as", "bob", "--limit", "1"]]
    .map((flags) => bus.spawn([...LOG, "--follow", ...flags]));
  let total = 2;
  await seed(bus, async (store) => {
    for (; total < 190 && followers.some(({ stdout }) => !stdout); total++) await fill(store, "global", 1);
    for (const follower of followers) await follower.waitFor("m1");
    await fill(store, "global", 450);
  });
  await bus.ok(["thread", "post", "--as", "ada", "last"]);
  for (const follower of followers) {
    await follower.waitFor(/"last".*\n/);
    const expected = Array.from({ length: total + 451 }, (_, index) => index + 1);
    assert.deepEqual(followed(follower.stdout).map(({ Seq }) => Seq), expected);
  }
});

e2e("--follow --all takes up a new thread, and a reopened one without its old messages", async (bus) => {
  await seed(bus, async (store) => {
    await store.transact((tx) => createThread(tx, "old", ""));
    await fill(store, "old", 3);
    await store.transact((tx) => closeThread(tx, "old", []));
  }, () => Date.UTC(2020, 0));
  await bus.ok(["thread", "post", "--as", "ada", "first"]);
  const follower = bus.spawn([...LOG, "--follow", "--all"]);
  await follower.waitFor("first");
  for (const [verb, id] of [["reopen", "old"], ["new", "fresh"]] as const) {
    await bus.ok(["thread", verb, id]);
    await bus.ok(["thread", "post", "--as", "ada", "--thread", id, `in ${id}`]);
  }
  await follower.waitFor(/in fresh.*\n/);
  assert.deepEqual(followed(follower.stdout).map(({ Body }) => Body), ["first", "in old", "in fresh"]);
});
