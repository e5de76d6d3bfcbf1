import assert from "node:assert/strict";
import { FORMAT_VERSION, HEAD_KEY } from "../../src/store/access.ts";
import { encodeValue } from "../../src/store/encoding.ts";
import { e2e } from "../support/e2e.ts";
import { canMount, doctor, Findings } from "./doctor_rig.ts";

const POST = ["thread", "post", "--as", "ada", "hello"];

e2e("a sound store passes with its content unchanged, and one that others can write to is flagged", async (bus) => {
  await bus.ok(POST);
  const before = await bus.ok(["export"]);
  (await doctor(bus)).has("store", /^ok: .*reads and writes/);
  assert.deepEqual(await bus.ok(["export"]), before);
  await Deno.chmod(bus.state, 0o777);
  (await doctor(bus)).has("store", /^warn: other users.* => chmod 700/);
});

e2e("damage in the middle of the store is found, and the other checks still run", async (bus) => {
  for (let n = 0; n < 4; n++) await bus.ok(["thread", "post", "--as", "ada", `${n}`.repeat(30_000)]);
  const path = `${bus.state}/store.db`;
  // Closing the last handle moves the journal into the file.
  (await Deno.openKv(path)).close();
  const bytes = await Deno.readFile(path);
  assert.ok(bytes.length > 120_000);
  await Deno.writeFile(path, bytes.fill(0xff, bytes.length / 2 - 16_384, bytes.length / 2 + 16_384));
  (await doctor(bus)).has("store", /^fail: .*damaged.* => move that directory aside/).has("sandbox", /^ok/);
  assert.deepEqual(await Deno.readFile(path), bytes);
});

e2e("a newer store calls for an upgrade", async (bus) => {
  await bus.ok(POST);
  const kv = await Deno.openKv(`${bus.state}/store.db`);
  await kv.set(HEAD_KEY, encodeValue({ format: FORMAT_VERSION + 1 }));
  kv.close();
  (await doctor(bus)).has("store", /^fail: .*newer muxbus.* => upgrade muxbus$/);
});

e2e("a file in the state directory's place fails the store's check, and is not blamed on a sandbox", async (bus) => {
  await Deno.writeTextFile(bus.state, "a file");
  (await doctor(bus)).has("store", /^fail: .*is not a directory => .*MUXBUS_HOME/).has("sandbox", /^ok/);
});

e2e("a read-only state directory fails, and a sandbox is named if there is a sign of one", async (bus) => {
  await bus.ok(POST);
  const script = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec muxbus doctor --json';
  const run = bus.start(["unshare", "-rm", "sh", "-c", script, bus.state], { env: { CODEX_SANDBOX: "1" } });
  new Findings(await run.closed)
    .has("store", /^fail: cannot write to the store.* => check its permissions/)
    .has("sandbox", /^fail: cannot write in .*\$CODEX_SANDBOX.* => run `muxbus setup` outside/);
}, { skip: !canMount() && "no mount namespace can be made here" });
