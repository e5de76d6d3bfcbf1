import assert from "node:assert/strict";
import { e2e, until } from "../support/e2e.ts";
import { holds, story, thread } from "./leases_rig.ts";

e2e("claim, status and release print what bermuda's scripts read", async (bus) => {
  bus.env.BERMUDA_PID = "7";
  assert.equal((await bus.ok(thread("status"))).stdout, "nothing is claimed\n");
  assert.deepEqual(await holds(bus), []);
  const claimed = await bus.ok(thread("claim browser --as ada --ttl 20m --why", "signup flow"));
  assert.deepEqual(claimed, { code: 0, stdout: "claimed browser as ada#7 (in 20m)\n", stderr: "" });
  assert.equal((await bus.ok(thread("claim --as bob", " gpu "))).stdout, "claimed gpu as bob#7 (no expiry)\n");

  const rows = (await bus.ok(thread("status"))).stdout.split("\n");
  assert.match(rows[0]!, /^RESOURCE +HOLDER +SINCE +HELD +EXPIRES +WHY$/);
  assert.match(rows[1]!, /^browser +ada#7 +\d\d:\d\d +\d+s +in \d+m +signup flow$/);
  assert.match(rows[2]!, /^gpu +bob#7 +\d\d:\d\d +\d+s +no expiry$/);

  const [{ Since, ExpiresAt, ...browser }, gpu] = await holds(bus);
  const Holder = { Name: "ada", JobID: "", RunID: "", PID: "7" };
  assert.deepEqual(browser, { Resource: "browser", Holder, Why: "signup flow", Seq: 1 });
  assert.equal(Date.parse(ExpiresAt) - Date.parse(Since), 20 * 60_000);
  assert.deepEqual([gpu.ExpiresAt, gpu.Seq], [null, 2]);
  assert.match((await bus.ok(thread("release gpu --as bob"))).stdout, /^released gpu, held \d+s\n$/);
});

e2e("only the holder can release, and one name with two pids is two holders", async (bus) => {
  const [first, second] = [{ env: { MUXBUS_PID: "1" } }, { env: { MUXBUS_PID: "2" } }];
  await bus.ok(thread("claim browser --as ada"), first);
  const theft = await bus.run(thread("release browser --as ada"), second);
  assert.equal(theft.code, 1);
  assert.match(theft.stderr, /^muxbus: browser is not held by ada#2: it is held by ada#1 /);
  const refusal = await bus.run(thread("claim browser --as ada --json"), second);
  assert.deepEqual([refusal.code, JSON.parse(refusal.stdout).error.code], [1, "held"]);
  await bus.ok(thread("release browser --as ada"), first);
  const again = await bus.run(thread("release browser --as ada"), first);
  assert.deepEqual([again.code, again.stderr], [1, "muxbus: browser is not held by ada#1: nobody holds it\n"]);
});

e2e("a lapsed lease is gone, and its release says when it lapsed", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("claim browser --as ada --ttl 50ms"));
  await until(async () => (await holds(bus)).length === 0, "the lapse");
  const { code, stderr } = await bus.run(thread("release browser --as ada"));
  assert.equal(code, 1);
  assert.match(stderr, /browser is not held by ada#7: your lease lapsed at \d\d:\d\d:\d\d, and nobody holds it/);
});

e2e("a re-claim keeps the start, token and reason, and stays timed", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  const [before] = await bus.json(thread("claim browser --as ada --ttl 20m --why signup --json"));
  assert.match((await bus.ok(thread("claim browser --as ada"))).stdout, /\(in 20m\)/);
  await bus.ok(thread("claim browser --as ada --ttl 2h"));
  const [after] = await holds(bus);
  assert.deepEqual({ ...after, ExpiresAt: before.ExpiresAt }, before);
  assert.ok(Date.parse(after.ExpiresAt) >= Date.parse(before.Since) + 2 * 3_600_000);
});

e2e("a lease is global, but its claim and release share a thread, which it keeps from removal", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("new shop"));
  await bus.ok(thread("claim browser --as ada --thread shop"));
  assert.equal((await bus.run(thread("claim browser --as bob"))).code, 1);
  const status = await bus.ok(thread("status --thread global"));
  assert.match(status.stdout, /browser/);
  assert.match(status.stderr, /--thread changes nothing/);
  const removal = await bus.run(thread("rm shop --force"));
  assert.equal(removal.code, 1);
  assert.match(removal.stderr, /browser/);
  assert.match((await bus.ok(thread("release browser --as ada --thread global"))).stderr, /--thread changes nothing/);
  assert.deepEqual(await story(bus, "shop"), ["claim ada", "release ada"]);
  assert.deepEqual(await story(bus, "global"), []);
  await bus.ok(thread("rm shop --force"));
});

e2e("a bad claim names its fault and takes nothing", async (bus) => {
  const cases: [string[], number, RegExp][] = [
    [thread("claim browser"), 1, /--as/],
    [thread("claim --as ada", " "), 1, /empty/],
    [thread("claim --as ada", "x".repeat(513)), 1, /512/],
    [thread("claim browser --as ada --ttl -1s"), 1, /negative/],
    [thread("claim browser --as ada --ttl 20"), 2, /not a duration/],
    [thread("claim browser --as ada --thread nowhere"), 1, /nowhere/],
    [thread("claim browser --as ada --why", "x".repeat(33 * 1024)), 1, /--why/],
    [thread("with browser --as ada -- true"), 1, /--ttl/],
    [thread("with browser --as ada --ttl 0 -- true"), 1, /--ttl/],
    [thread("with browser --as ada --ttl 1m"), 1, /no command/],
  ];
  await Promise.all(cases.map(async ([args, expected, cause]) => {
    const { code, stderr } = await bus.run(args);
    assert.equal(code, expected, stderr);
    assert.match(stderr, cause);
    assert.match(stderr, /^muxbus: .*\n$/);
  }));
  assert.deepEqual(await holds(bus), []);
});

e2e("of 20 simultaneous claims one wins, and each loser is told who holds it", async (bus) => {
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, n) => bus.run(thread(`claim browser --as a${n} --ttl 20m --why job${n}`))),
  );
  const losers = results.filter(({ code }) => code !== 0);
  assert.equal(losers.length, 19);
  const n = results.findIndex(({ code }) => code === 0);
  const told = new RegExp(`^muxbus: browser is held by a${n}#\\d+ since [\\d:]{8} \\(expires in \\d+m\\): job${n};`);
  for (const { code, stderr } of losers) {
    assert.match(stderr, told);
    assert.equal(code, 1);
  }
  assert.deepEqual(await story(bus), [`claim a${n}`]);
});
