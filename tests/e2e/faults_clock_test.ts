import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openStore } from "../../src/store/store.ts";
import { GLOBAL } from "../../src/threads/thread.ts";
import { thisProcess } from "../../src/platform/process/caller.ts";
import { post } from "../../src/threads/post.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { serve } from "../support/socket.ts";
import { assertEnds, notes, watching } from "./faults_rig.ts";
import { GATE, holds, open, started, thread, wrap } from "./leases_rig.ts";

const LIBRARY = Deno.env.get("MUXBUS_TEST_FAKETIME") ??
  [`/usr/lib/${Deno.build.arch}-linux-gnu`, "/usr/lib64", "/usr/lib"]
    .map((dir) => `${dir}/faketime/libfaketimeMT.so.1`).find(existsSync);
const OPTIONS = { skip: !LIBRARY && "libfaketime is not installed" };

/** Gives the sandbox's processes one wall clock. Returns what sets it to an offset such as `-2d`, even as they run. */
function fakeClock(bus: Sandbox): (offset: string) => void {
  const file = `${bus.root}/clock`;
  const set = (offset: string) => {
    Deno.writeTextFileSync(`${file}.new`, offset);
    Deno.renameSync(`${file}.new`, file);
  };
  set("+0");
  Object.assign(bus.env, {
    LD_PRELOAD: LIBRARY,
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
    FAKETIME_DISABLE_SHM: "1",
  });
  return set;
}

e2e("when the clock jumps back, a holder keeps its lease, the queue its order, and waiters wake", async (bus) => {
  const setClock = fakeClock(bus);
  await serve(bus);
  await bus.ok(thread("post --as ada before"));
  const [follower, watch] = await Promise.all([started(bus, thread("log --follow"), "before"), watching(bus)]);
  const holder = await started(bus, wrap(`${GATE}; echo ada >> order`, "--as ada --ttl 1m --renew"), "ready");
  const queue = (name: string) =>
    started(bus, wrap(`echo ${name} >> order`, `--as ${name} --ttl 1m --wait 10m`), "waiting up to");
  const bob = await queue("bob");
  setClock("-2d");
  const cy = await queue("cy");
  const [other] = await bus.json(thread("claim other --as dee --json"));
  assert.ok(Date.parse(other.Since) < Date.now() - 86_400_000, "the clock has jumped");
  await bus.ok(thread("post --as ada after"));
  await bus.ok(["report", "--id", "a", "--state", "done"]);
  await Promise.all([follower.waitFor("after"), watch.waitFor('"done"')]);
  await assertEnds(bus.spawn(["wait", "--id", "a", "--state", "idle", "--timeout", "0.2"]), 2, /did not become/);
  open(bus);
  for (const process of [holder, bob, cy]) assert.equal((await process.closed).code, 0, String(process));
  assert.equal(Deno.readTextFileSync(`${bus.cwd}/order`), "ada\nbob\ncy\n");
  assert.deepEqual(await notes(bus), ["before", "after"]);
}, OPTIONS);

e2e("when the clock jumps ahead, a lease lapses and its holder is told, but no timeout is cut short", async (bus) => {
  const setClock = fakeClock(bus);
  await serve(bus);
  const wait = bus.spawn(["wait", "--id", "a", "--state", "done", "--timeout", "600"]);
  const holder = await started(bus, wrap(`echo $MUXBUS_LEASE_TOKEN; ${GATE}`), "ready");
  const next = await started(bus, wrap("echo $MUXBUS_LEASE_TOKEN", "--as bob --ttl 1m --wait 10m"), "waiting up to");
  setClock("+2d");
  assert.ok(parseInt((await next.closed).stdout) > parseInt(holder.stdout), String(next));
  await holder.waitFor(/the lease on browser lapsed.* runs on without it/);
  await bus.ok(["report", "--id", "a", "--state", "done"]);
  assert.equal((await wait.closed).code, 0, String(wait));

  // A clock that is put right again does not bring the lapsed lease back.
  setClock("+0");
  assert.deepEqual(await holds(bus), []);
  open(bus);
  assert.equal((await holder.closed).code, 0);
}, OPTIONS);

e2e("messages written while the clock was wrong either way are read once, in order", async (bus) => {
  const unread = async () => (await bus.json(thread("log --unread --as bob --json"))).map(({ Body }) => Body);
  await bus.ok(thread("post --as ada first"));
  assert.deepEqual(await unread(), ["first"]);
  for (const [body, days] of [["behind", -2], ["ahead", 2]] as const) {
    const store = openStore(bus.env, { clock: () => Date.now() + days * 86_400_000 });
    const by = { name: "ada", job: "", run: "", pid: "" };
    await post(store, { kind: "note", by, body }, {
      env: bus.env,
      caller: thisProcess(bus.env),
      destination: { id: GLOBAL },
    })
      .finally(() => store.close());
    await bus.ok(thread("post --as ada right"));
    assert.deepEqual(await unread(), [body, "right"]);
  }
  assert.deepEqual(await notes(bus), ["first", "behind", "right", "ahead", "right"]);
});
