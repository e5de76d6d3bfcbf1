import assert from "node:assert/strict";
import { assertRefused } from "../cli/refusal.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { serve } from "../support/socket.ts";
import { assertEnds, isolate, NO_NAMESPACE, notes } from "./faults_rig.ts";
import { GATE, holds, open, started, thread, wrap } from "./leases_rig.ts";

const FULL = /the disk that holds .*state is full( or failing)?; free some space/;
const OPTIONS = { skip: NO_NAMESPACE };

const post = (body: string) => thread("post --as ada", body);

/** Puts the state directory on a disk of 2 MiB that only this sandbox's commands see. */
async function smallDisk(bus: Sandbox) {
  const inside = await isolate(bus);
  await inside('mkdir "$MUXBUS_HOME" && mount -t tmpfs -o size=2m,mode=700 none "$MUXBUS_HOME"');
  return {
    inside,
    fill: () => inside('! head -c 3M /dev/zero > "$MUXBUS_HOME/filler"'),
    free: () => inside('rm "$MUXBUS_HOME/filler"'),
  };
}

e2e("a disk that fills up refuses in one line, and keeps exactly what was acknowledged", async (bus) => {
  const disk = await smallDisk(bus);
  await disk.fill();
  await assertRefused(bus, post("no store yet"), 1, FULL);
  await disk.inside('truncate -s -256K "$MUXBUS_HOME/filler"');
  const acknowledged: string[] = [];
  for (let n = 0;; n++) {
    const body = String(n).padEnd(30_000, "x");
    const { code, stderr } = await bus.run(post(body));
    if (code !== 0) {
      assert.match(stderr, FULL);
      break;
    }
    acknowledged.push(body);
  }
  assert.ok(acknowledged.length > 0);
  assert.deepEqual(await notes(bus), acknowledged);
  await disk.free();
  await bus.ok(post("after"));
  assert.deepEqual(await notes(bus), [...acknowledged, "after"]);
}, OPTIONS);

e2e("a full disk is named as such when there is no room to open the store", async (bus) => {
  const disk = await smallDisk(bus);
  await bus.ok(post("before"));
  await disk.inside('rm "$MUXBUS_HOME/store.db-shm"');
  await disk.fill();
  for (const args of [post("lost"), thread("status"), ["serve"]]) await assertRefused(bus, args, 1, FULL);
  const hook = await bus.run(["hook", "--id", "ada", "--event", "Stop"]);
  assert.deepEqual(hook, { code: 0, stdout: "", stderr: "" });
  await disk.free();
  assert.deepEqual(await notes(bus), ["before"]);
}, OPTIONS);

e2e("a daemon on a full disk refuses reports, answers questions, and goes on once there is room", async (bus) => {
  const disk = await smallDisk(bus);
  bus.env.MUXBUS_SOCKET = `${bus.root}/named.sock`;
  const daemon = await serve(bus);
  await bus.ok(["report", "--id", "ada", "--state", "working"]);
  const waiter = bus.spawn(["wait", "--id", "ada", "--state", "done"]);
  await disk.fill();
  await assertEnds(bus.spawn(["report", "--id", "ada", "--state", "done", "--message", "refused"]), 1, FULL);
  assert.equal((await bus.json(["get", "--id", "ada"])).result.state, "working");
  await disk.free();
  await bus.ok(["report", "--id", "ada", "--state", "done", "--message", "stored"]);
  assert.equal(JSON.parse((await waiter.closed).stdout).result.message, "stored");
  assert.equal(bus.daemonPid(bus.env.MUXBUS_SOCKET), daemon.pid);
}, OPTIONS);

e2e("a with that cannot release on a full disk gives its command's status, and frees the resource", async (bus) => {
  const disk = await smallDisk(bus);
  const holder = await started(bus, wrap(`${GATE}; exit 7`), "ready");
  await disk.fill();
  assert.equal((await holds(bus)).length, 1);
  await assertRefused(bus, ["serve"], 1, /cannot listen on .*No space left.*; free some space/);
  await assertRefused(bus, thread("with other --as bob --ttl 1m -- echo ran"), 1, FULL);
  open(bus);
  await assertEnds(holder, 7, /could not release: the disk that holds .* is full/);
  assert.deepEqual(await holds(bus), []);
  await disk.free();
  assert.equal((await bus.ok(wrap("echo next", "--as bob --ttl 1m"))).stdout, "next\n");
}, OPTIONS);

e2e("a store on a read-only disk can be read, and refuses writes in one line", async (bus) => {
  const disk = await smallDisk(bus);
  await bus.ok(post("before"));
  await disk.inside('mount -o remount,bind,ro "$MUXBUS_HOME"');
  for (const args of [post("lost"), thread("claim browser --as ada"), wrap("echo ran"), ["serve"]]) {
    await assertRefused(bus, args, 1, /read-only file system/i);
  }
  assert.deepEqual(await notes(bus), ["before"]);
  await disk.inside('mount -o remount,bind,rw "$MUXBUS_HOME"');
  await bus.ok(post("after"));
  assert.deepEqual([await notes(bus), await holds(bus)], [["before", "after"], []]);
}, OPTIONS);
