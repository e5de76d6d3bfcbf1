import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { INDEX_ROOTS } from "../../src/store/inspection.ts";
import { assertRefused } from "../cli/refusal.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";
import { serve } from "../support/socket.ts";
import { assertEnds, isolate, NO_NAMESPACE, notes, watching } from "./faults_rig.ts";
import { GATE, holds, open, started, thread, wrap } from "./leases_rig.ts";

const PAGE = 4096;
const DAMAGED = /the store in .* is damaged .* move that directory aside/;

const post = (body: string) => thread("post --as ada", body);

/** The bytes of a store with one note and so many keys that its indexes span several pages. */
async function storeFile(bus: Sandbox): Promise<Uint8Array> {
  await bus.ok(post("hello"));
  const script = `const kv = await Deno.openKv(Deno.args[0]), batch = kv.atomic();
    for (let n = 0; n < 500; n++) batch.set(["filler", "x".repeat(20), n], new Uint8Array());
    await batch.commit(); kv.close();`;
  await bus.start([Deno.execPath(), "eval", "--unstable-kv", script, `${bus.state}/store.db`]).closed;
  assert.ok(!existsSync(`${bus.state}/store.db-wal`), "the journal is folded into the file");
  return Deno.readFileSync(`${bus.state}/store.db`);
}

/** Makes a state directory whose store has one page, counted from 1, overwritten. */
function spoil(bus: Sandbox, file: Uint8Array, page: number) {
  const [dir, bytes] = [`${bus.root}/page${page}`, file.slice().fill(0xff, (page - 1) * PAGE, page * PAGE)];
  Deno.mkdirSync(dir);
  Deno.writeFileSync(`${dir}/store.db`, bytes);
  return { env: { MUXBUS_HOME: dir }, bytes, path: `${dir}/store.db` };
}

e2e("the runtime keeps its indexes on the pages that muxbus inspects, and has no others", async (bus) => {
  await bus.ok(post("hello"));
  const database = new DatabaseSync(`${bus.state}/store.db`);
  const indexes = database.prepare("select rootpage from sqlite_master where type = 'index' order by 1").all();
  database.close();
  assert.deepEqual(indexes.map(({ rootpage }) => rootpage), INDEX_ROOTS);
});

for (
  const [name, value] of [
    ["DENO_KV_DB_MODE", "memory"],
    ["DENO_KV_DB_MODE", "nonsense"],
    ["DENO_KV_PATH_PREFIX", "elsewhere"],
    ["DENO_KV_DEFAULT_PATH", "elsewhere.db"],
    ["DENO_KV_REQUIRES_DISTRIBUTED_DATABASE", "error"],
    ["DENO_KV_REQUIRES_DISTRIBUTED_DATABASE", "warn"],
  ]
) {
  e2e(`${name}=${value} changes nothing for the store, and a wrapped command still inherits it`, async (bus) => {
    const env = { [name]: value };
    assert.equal((await bus.ok(thread("claim gpu --as ada"), { env })).stderr, "");
    for (const options of [{ env }, {}]) {
      await assertRefused(bus, thread("claim gpu --as bob"), 1, /gpu is held by ada/, options);
    }
    assert.equal((await bus.ok(wrap(`printenv ${name}`), { env })).stdout, `${value}\n`);
    assert.deepEqual([...Deno.readDirSync(bus.cwd)], []);
  });
}

e2e("whichever page of the store is overwritten, a command answers rightly or says so in one line", async (bus) => {
  const file = await storeFile(bus);
  let refused = 0;
  for (let page = 1; page <= file.length / PAGE; page++) {
    const { env, bytes, path } = spoil(bus, file, page);
    const { code, stdout, stderr } = await bus.run(thread("log"), { env });
    if (code === 0) assert.match(stdout, /hello\n$/);
    else assert.match(stderr, new RegExp(`^muxbus: ${DAMAGED.source}.*\n$`), `page ${page}: ${stderr}`);
    assert.ok(Deno.readFileSync(path).every((byte, index) => byte === bytes[index]), `page ${page}: file changed`);
    refused += code;
  }
  assert.ok(refused >= 8, `only ${refused} pages mattered`);
});

e2e("damage that would crash the runtime is refused like any other, and help and doctor still work", async (bus) => {
  const { env } = spoil(bus, await storeFile(bus), 9);
  for (const args of [wrap("echo ran"), ["list"], ["serve"], post("lost")]) {
    await assertRefused(bus, args, 1, DAMAGED, { env });
  }
  const stdin = JSON.stringify({ hook_event_name: "Stop", session_id: "s" });
  assert.deepEqual(await bus.run(["hook"], { env, stdin }), { code: 0, stdout: "", stderr: "" });
  assert.equal(JSON.parse((await bus.run(thread("status --json"), { env })).stdout).error.code, "store_damaged");
  await bus.ok(thread("log --help"), { env });
  assert.match((await bus.run(["doctor"], { env })).stdout, /^fail +store .*is damaged/m);
});

e2e("a spoilt page that the journal holds afresh is no damage", async (bus) => {
  const file = await storeFile(bus);
  await bus.ok(post("again"));
  assert.equal(file[8 * PAGE], 2, "the root of the expiry index is a branch");
  const lastOfIndex = new DataView(file.buffer).getUint32(8 * PAGE + 8);
  Deno.writeFileSync(`${bus.state}/store.db`, file.fill(0, (lastOfIndex - 1) * PAGE, lastOfIndex * PAGE));
  assert.deepEqual(await notes(bus), ["hello", "again"]);
});

e2e("when the state directory is removed, each waiter says so, and the next command starts afresh", async (bus) => {
  const daemon = await serve(bus);
  await bus.ok(post("before"));
  const holder = await started(bus, wrap(GATE), "ready");
  const waiters = await Promise.all([
    started(bus, wrap("echo ran", "--as bob --ttl 1m --wait 10m"), "waiting up to"),
    started(bus, thread("log --follow"), "before"),
    watching(bus),
  ]);
  waiters.push(bus.spawn(thread("ask --as cy --wait 10m well?")));
  await waiters[1].waitFor("well?");
  await until(() => Deno.remove(bus.state, { recursive: true }).then(() => true), "the removal");
  for (const waiter of waiters) await assertEnds(waiter, 1, /the store in .* was removed while in use/);
  assert.equal(waiters[0].stdout, "");
  open(bus);
  await assertEnds(holder, 0, /could not release: the store in .* was removed/);
  await daemon.closed;
  await bus.ok(post("after"));
  assert.deepEqual([await notes(bus), await holds(bus)], [["after"], []]);
});

e2e("a writer that is stopped with the lock fails other writers in one line, and no reader or waiter", async (bus) => {
  await bus.ok(post("before"));
  const follower = await started(bus, thread("log --follow"), "before");
  const renewer = await started(bus, thread("with gpu --as cy --ttl 1s --renew -- sh -c", GATE), "ready");
  const script = `import { openStore } from ${JSON.stringify(import.meta.resolve("../../src/store/store.ts"))};
    await openStore(Deno.env.toObject()).transact((tx) => {
      console.log("held"); Deno.kill(Deno.pid, "SIGSTOP"); tx.next("stopped");
    });
    Deno.exit();`;
  const writer = bus.start([Deno.execPath(), "eval", "--unstable-kv", script]);
  await writer.waitFor("held");
  const busy = new RegExp(`within 10s, and nothing was changed; a suspended muxbus process, pid ${writer.pid},`);
  await Promise.all([
    assertRefused(bus, post("lost"), 1, busy),
    assertRefused(bus, wrap("echo ran"), 1, busy),
    bus.run(["doctor"]).then(({ stdout }) => assert.match(stdout, new RegExp(`kill -CONT ${writer.pid}`))),
    notes(bus).then((found) => assert.deepEqual(found, ["before"])),
  ]);
  writer.kill("SIGCONT");
  assert.equal((await writer.closed).code, 0);
  await bus.ok(post("after"));
  await follower.waitFor("after");
  open(bus);
  assert.equal((await renewer.closed).code, 0, `${renewer}`);
  assert.deepEqual([await notes(bus), await holds(bus)], [["before", "after"], []]);
});

e2e("with no inotify instance left, every kind of waiter still wakes", async (bus) => {
  const inside = await isolate(bus);
  await inside("echo 0 > /proc/sys/user/max_inotify_instances");
  const daemon = await serve(bus);
  await bus.ok(post("before"));
  const holder = await started(bus, wrap(GATE), "ready");
  const [next, follower, watch] = await Promise.all([
    started(bus, wrap("echo ran", "--as bob --ttl 1m --wait 10m"), "waiting up to"),
    started(bus, thread("log --follow"), "before"),
    watching(bus),
  ]);
  const waits = [[], ["--socket", bus.socket]].map((via) => bus.ok([...via, "wait", "--id", "a", "--state", "done"]));
  for (const { pid } of [daemon, next, follower, watch]) {
    const { stdout } = await bus.sh(`ls -l /proc/${pid}/fd`);
    assert.deepEqual([/store\.db/.test(stdout), /inotify/.test(stdout)], [true, false]);
  }
  await bus.ok(["report", "--id", "a", "--state", "done"]);
  await bus.ok(post("after"));
  open(bus);
  await Promise.all([...waits, holder.closed, follower.waitFor("after"), watch.waitFor('"done"')]);
  assert.equal((await next.closed).stdout, "ran\n");
  assert.deepEqual([follower.stderr, watch.stderr], ["", ""]);
}, { skip: NO_NAMESPACE });

e2e(
  "a renewed command is stopped when its store is removed, since a new one would grant the lease again",
  async (bus) => {
    const wrapper = bus.spawn([
      ...thread("with db --as ada --ttl 1h --renew --"),
      "sh",
      "-c",
      "echo ready; exec sleep 600",
    ]);
    await wrapper.waitFor("ready");
    await until(() => Deno.remove(bus.state, { recursive: true }).then(() => true), "the removal");
    const { code, stderr } = await wrapper.closed;
    assert.equal(code, 75, stderr);
    assert.match(stderr, /was removed while in use/);
  },
);
