import assert from "node:assert/strict";
import { statIfPresent } from "../../src/platform/files.ts";
import { FORMAT_VERSION, HEAD_KEY } from "../../src/store/access.ts";
import { encodeValue } from "../../src/store/encoding.ts";
import { assertRefused } from "../cli/refusal.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

const POST = ["thread", "post", "--as", "ada", "hello"];

async function assertRefusedUntouched(bus: Sandbox, line: RegExp) {
  const before = await Deno.readFile(`${bus.state}/store.db`);
  await assertRefused(bus, POST, 1, line);
  await assertRefused(bus, ["thread", "log"], 1, line);
  assert.deepEqual(await Deno.readFile(`${bus.state}/store.db`), before);
}

/** Replaces the store's head, and checks that commands then change no key. */
async function assertHeadRefused(bus: Sandbox, head: Uint8Array, line: RegExp) {
  await bus.ok(POST);
  const kv = await Deno.openKv(`${bus.state}/store.db`);
  try {
    await kv.set(HEAD_KEY, head);
    const before = await Array.fromAsync(kv.list({ prefix: [] }));
    await assertRefusedUntouched(bus, line);
    assert.deepEqual(await Array.fromAsync(kv.list({ prefix: [] })), before);
  } finally {
    kv.close();
  }
}

e2e("50 processes that post at once to a new store all succeed, and every message is there", async (bus) => {
  const bodies = Array.from({ length: 50 }, (_, index) => `message ${index}`);
  const results = await Promise.all(bodies.map((body) => bus.run(["thread", "post", "--as", "ada", body])));
  assert.deepEqual(results.filter(({ code, stderr }) => code !== 0 || stderr), []);
  const log = await bus.json(["thread", "log", "--json"]);
  assert.deepEqual(log.map((message) => message.Body).sort(), bodies.sort());
  assert.deepEqual(log.map((message) => message.Seq), bodies.map((_, index) => index + 1));
});

e2e("with no daemon, the database's journal does not grow with every command", async (bus) => {
  const body = "x".repeat(32 * 1024);
  const sizes: number[] = [];
  for (let n = 0; n < 16; n++) {
    await bus.ok(["thread", "post", "--as", "ada", body]);
    sizes.push(statIfPresent(`${bus.state}/store.db-wal`)?.size ?? 0);
  }
  assert.ok(Math.max(...sizes) <= 512 * 1024, sizes.join(" "));
  assert.equal((await bus.json(["thread", "list", "--json"]))[0].Messages, 16);
});

e2e("the store is in ~/.muxbus, and only its owner can read it", async (bus) => {
  await bus.ok(POST, { env: { MUXBUS_HOME: undefined } });
  const dir = `${bus.home}/.muxbus`;
  assert.equal(Deno.statSync(dir).mode! & 0o777, 0o700);
  const names = [...Deno.readDirSync(dir)].map(({ name }) => name);
  assert.ok(names.includes("store.db"));
  for (const name of names) assert.equal(Deno.statSync(`${dir}/${name}`).mode! & 0o077, 0, name);
});

e2e(
  "a newer store is refused and left untouched",
  (bus) => assertHeadRefused(bus, encodeValue({ format: FORMAT_VERSION + 1 }), /newer muxbus.*upgrade/),
);

e2e(
  "a store with an unreadable head is refused and left untouched",
  (bus) => assertHeadRefused(bus, new Uint8Array([0xff]), /is damaged/),
);

e2e("a file that is no database is refused and left untouched", async (bus) => {
  await Deno.mkdir(bus.state);
  await Deno.writeTextFile(`${bus.state}/store.db`, "not a database\n".repeat(500));
  await assertRefusedUntouched(bus, /is damaged.*move that directory aside/);
});

e2e("a state directory that cannot be made is named in one line", async (bus) => {
  await Deno.writeTextFile(bus.state, "a file");
  await assertRefused(bus, POST, 1, /cannot use the store in .*state/);
});
