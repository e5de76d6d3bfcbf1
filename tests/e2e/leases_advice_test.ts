import assert from "node:assert/strict";
import { join } from "node:path";
import { e2e } from "../support/e2e.ts";
import { holds, inOneShell, slay, started, thread } from "./leases_rig.ts";

e2e("a claim that would close a cycle fails at once, and nothing advises it", async (bus) => {
  inOneShell(bus);
  await Promise.all([bus.ok(thread("claim Browser --as ada")), bus.ok(thread("claim path:src/** --as bob"))]);
  const bob = await started(bus, thread("claim browser --as bob --wait 10m"), "waiting up to");
  const [waiting, plain, guard] = await Promise.all([
    bus.run(thread("claim path:src/a.ts --as ada --wait 10m --json")),
    bus.run(thread("claim path:src/a.ts --as ada --json")),
    bus.run(["guard", "--as", "ada", "src/a.ts"]),
  ]);
  const { error } = JSON.parse(waiting.stdout);
  assert.deepEqual([waiting.code, error.code], [1, "deadlock"]);
  assert.deepEqual(error.cycle.map(({ holder }) => holder), [`bob#${Deno.pid}`, `ada#${Deno.pid}`]);
  assert.equal(JSON.parse(plain.stdout).error.code, "held");
  for (const { stderr } of [waiting, plain, guard]) {
    assert.match(
      stderr,
      /deadlock.*src\/a\.ts.* by bob#\d+, who waits for browser, held as Browser by you.*release Browser/,
    );
    assert.doesNotMatch(stderr, /--wait/);
  }
  await bus.ok(thread("release BROWSER --as ada"));
  assert.equal((await bob.closed).code, 0);
});

e2e("a file that is claimed without path: is claimed as a name, with a warning", async (bus) => {
  Deno.writeTextFileSync(join(bus.cwd, "a.ts"), "");
  const { stdout, stderr } = await bus.ok(thread("claim a.ts --as ada"));
  assert.match(stdout, /^claimed a\.ts as ada/);
  assert.match(stderr, /a\.ts is only a name, and guards no file; for that, claim '?path:a\.ts/);
});

e2e("a claim with no TTL still holds when its agent is gone, and says so wherever it is shown", async (bus) => {
  const agent = bus.start(["sleep", "600"]);
  await bus.ok(thread("claim path:a.ts --as ada"), { env: { MUXBUS_PID: String(agent.pid) } });
  assert.equal((await holds(bus))[0].HolderGone, undefined);
  await slay(agent.pid);
  const [[hold], status, claim, guard] = await Promise.all([
    holds(bus),
    bus.ok(thread("status")),
    bus.run(thread("claim path:a.ts --as bob")),
    bus.run(["guard", "--as", "bob", "a.ts"]),
  ]);
  assert.equal(hold.HolderGone, true);
  assert.match(status.stdout, /no expiry, holder gone/);
  for (const { code, stderr } of [claim, guard]) {
    assert.equal(code, 1);
    assert.match(stderr, /holder gone.*muxbus thread break '?path:\S+a\.ts/s);
  }
});
