import assert from "node:assert/strict";
import { e2e } from "../support/e2e.ts";
import { GATE, holds, lines, open, started, story, thread, wrap } from "./leases_rig.ts";

for (const [who, name] of [["20 names", (n: number) => `a${n}`], ["one name", () => "ada"]] as const) {
  e2e(`20 waiting commands of ${who} enter in arrival order and never overlap`, async (bus) => {
    bus.env.MUXBUS_PID = "7";
    const all = [await started(bus, wrap(GATE), "ready")];
    const expected: string[] = [];
    for (let n = 0; n < 20; n++) {
      const script = `echo in ${n} >> turns; sleep 0.01; echo out ${n} >> turns`;
      all.push(await started(bus, wrap(script, `--as ${name(n)} --ttl 10m --wait 10m`), "waiting up to"));
      expected.push(`in ${n}`, `out ${n}`);
    }
    open(bus);
    for (const process of all) assert.equal((await process.closed).code, 0, String(process));
    assert.deepEqual(await lines(bus, "turns"), expected);
  });
}

e2e("a killed, interrupted or timed-out waiter leaves the queue", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("claim browser --as ada"));
  const killed = await started(bus, thread("claim browser --as bob --wait 10m"), "waiting up to");
  const interrupted = await started(bus, thread("claim browser --as cy --wait 10m"), "waiting up to");
  const ended = await started(bus, wrap("echo ran", "--as di --ttl 1m --wait 10m"), "waiting up to");
  const late = await bus.run(thread("claim browser --as ed --wait 100ms"));
  assert.equal(late.code, 1);
  assert.match(late.stderr, /held by ada#7 .* with bob#7 and 2 more waiting; gave up after 1s\n$/);
  const last = await started(bus, thread("claim browser --as flo --wait 10m"), "waiting up to");
  assert.match((await bus.ok(thread("status"))).stdout, /waiting for browser: bob#7 \(\d+\w\), cy#7 .*di#7 .*flo#7 /);

  killed.kill("SIGKILL");
  interrupted.kill("SIGINT");
  ended.kill("SIGTERM");
  const results = await Promise.all([killed.closed, interrupted.closed, ended.closed]);
  assert.deepEqual(results.map(({ code, stdout }) => [code, stdout]), [[137, ""], [130, ""], [143, ""]]);
  const [{ Waiting }] = await holds(bus);
  assert.deepEqual([Waiting.length, Waiting[0].Holder.Name], [1, "flo"]);
  await bus.ok(thread("release browser --as ada"));
  assert.equal((await last.closed).code, 0);
  assert.deepEqual(await story(bus), ["claim ada", "release ada", "claim flo"]);
});

e2e("a waiter is granted when the lease lapses, with nobody to wake it", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("claim browser --as ada"));
  const waiter = await started(bus, thread("claim browser --as bob --wait 10m --json"), "waiting up to");
  const [old] = await bus.json(thread("claim browser --as ada --ttl 1s --json"));
  const [next] = JSON.parse((await waiter.closed).stdout);
  assert.equal(next.Holder.Name, "bob");
  assert.ok(next.Since >= old.ExpiresAt && next.Seq > old.Seq);
});
