import assert from "node:assert/strict";
import { decodeValue } from "../../src/store/encoding.ts";
import { Outage } from "../../src/store/failures.ts";
import { waitInLine } from "../../src/store/shared/line.ts";
import { SharedBackend } from "../../src/store/shared/shared_backend.ts";
import { SharedDatabase } from "../../src/store/shared/shared_database.ts";
import { type Key, type Range, type Table, type Transaction, values } from "../../src/store/table.ts";
import { until } from "../support/e2e.ts";
import { withStore } from "../support/store.ts";
import { shared, TOKEN } from "./rig.ts";

const CELLS: Table<Key, number> = { name: "cell", topic: "threads" };
const HELD: Table<Key, number> = { name: "held", topic: "leases" };

const increment = async (tx: Transaction) => tx.set(CELLS, ["n"], (await tx.get(CELLS, ["n"]) ?? 0) + 1);

shared("keys and ranges mean on the server what they mean in a file, and to Deno's own client", async (site) => {
  const odd = ["", "a\0b", "a\0", "\ufeffé😀", -1.5, 0, 2 ** 40].map((part) => ["odd", part, 1]);
  const keys = [...odd, ...Array.from({ length: 700 }, (_, index) => ["row", index])];
  const ranges: Range[] = [
    {},
    { reverse: true },
    { prefix: ["odd"] },
    { prefix: ["odd", "a"] },
    { prefix: ["row", 3] },
    { prefix: ["row"], start: ["row", 90], limit: 501 },
    { prefix: ["row"], end: ["row", 600], reverse: true, limit: 500 },
    { start: ["row", 5], end: ["row", 7] },
  ];
  const remote = site.store(site.north);
  await withStore(async (local) => {
    for (const store of [local, remote]) {
      await store.transact((tx) => keys.forEach((key, index) => tx.set(CELLS, key, index)));
      await store.transact((tx) => tx.delete(CELLS, ["row", 6]));
      await assert.rejects(store.transact((tx) => tx.set({ name: "big" }, [1], "x".repeat(70_000))), {
        code: "too_large",
      });
    }
    for (const range of ranges) {
      const [here, there] = [local, remote].map((store) => store.read((reader) => reader.list(CELLS, range)));
      assert.deepEqual(await there, await here, JSON.stringify(range));
    }
  });
  const script = `const kv = await Deno.openKv("${site.url}");
    console.log(JSON.stringify(await Array.fromAsync(kv.list({ prefix: ["cell", "odd"] }), (e) => e.key.slice(1))));
    Deno.exit()`;
  const { stdout } = await site.south.start([Deno.execPath(), "eval", "--unstable-kv", script]).closed;
  const listed = await remote.read((reader) => reader.list(CELLS, { prefix: ["odd"] }));
  assert.deepEqual(JSON.parse(stdout), listed.map(({ key }) => key));
});

shared("a transaction that only reads, or refuses, sees one state", async (site) => {
  const [north, south] = [site.store(site.north), site.store(site.south)];
  const setBoth = (n: number) => south.transact((tx) => ["a", "b"].forEach((key) => tx.set(CELLS, [key], n)));
  for (const refuses of [false, true]) {
    await setBoth(1);
    const seen = await north.transact(async (tx) => {
      const a = await tx.get(CELLS, ["a"]);
      if (a === 1) await setBoth(2);
      const pair = [a, await tx.get(CELLS, ["b"])];
      if (refuses) throw pair;
      return pair;
    }).catch((pair) => pair);
    assert.deepEqual(seen, [2, 2]);
  }
});

shared("a distant host gets its commit in beside one that never pauses", async (site) => {
  site.relay(site.south).delayMs = 40;
  const [near, far] = [site.store(site.north), site.store(site.south)];
  let [count, done] = [0, false];
  const chatter = (async () => {
    for (; !done; count++) await near.transact(increment);
  })();
  await far.transact(increment).finally(() => (done = true, chatter));
  assert.deepEqual(await near.read((reader) => values(reader, CELLS)), [count + 1]);
});

for (const dead of [1, 20]) {
  shared(`writers that died in the line hold nobody up past a deadline (${dead})`, async (site) => {
    const database = new SharedDatabase(site.url, TOKEN);
    for (let n = 0; n < dead; n++) await database.put({ key: ["~line", `dead${n}`], value: new Uint8Array() });
    await site.store(site.north).transact(increment);
    assert.equal(decodeValue((await database.get(["cell", "n"]))?.value), 1);
    await until(async () => (await database.list({ prefix: ["~line"] })).length === 0, "an empty line");
  });
}

shared("a writer that meets an outage in the line leaves it", async (site) => {
  const database = new SharedDatabase(site.url, TOKEN);
  const failing = { put: database.put.bind(database), list: () => Promise.reject(new Outage("no answer")) };
  await assert.rejects(waitInLine(failing as unknown as SharedDatabase, true, 1000), Outage);
  assert.deepEqual(await database.list({ prefix: ["~line"] }), []);
});

shared("the server's watch rings the topics that changed, also after a restart", async (site) => {
  const backend = site.keep(new SharedBackend(site.url, TOKEN, site.north.state));
  const rings = { threads: 0, leases: 0 };
  for (const topic of ["threads", "leases"] as const) backend.watch(topic, () => rings[topic]++);
  const south = site.store(site.south);
  await until(() => rings.leases === 1, "the watch to begin");
  await south.transact(increment);
  await until(() => rings.threads === 2, "a ring");
  assert.equal(rings.leases, 1);

  await site.crash();
  await site.start();
  await until(() => rings.leases === 2, "the watch to begin again");
  await south.transact((tx) => tx.set(HELD, [1], 1));
  await until(() => rings.leases === 3, "a ring after the restart");
  assert.equal(rings.threads, 3);
});

shared("a commit whose fate cannot be learnt is called unconfirmed, and one never sent is not", async (site) => {
  const relay = site.relay(site.north);
  const store = site.store(site.north, { deadlineMs: 3000 });
  Object.assign(relay, { repliesToDrop: 1, onDrop: () => site.crash() });
  await assert.rejects(store.transact(increment), { code: "store_unconfirmed" });
  await assert.rejects(store.transact(increment), { code: "store_busy" });
  await site.start();
  assert.deepEqual(await store.read((reader) => values(reader, CELLS)), [1]);
});
