import assert from "node:assert/strict";
import { e2e, isAlive, until } from "../support/e2e.ts";
import { GATE, holds, open, started, story, thread, wrap } from "./leases_rig.ts";

e2e("with passes on its arguments, stdio and the command's status, and releases", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  const args = [...wrap(`cat; printf '[%s]' "$@"; echo oops >&2; exit 3`), "sh", "--help", "$HOME *", "", "--"];
  assert.deepEqual(await bus.run(args, { stdin: "input" }), {
    code: 3,
    stdout: "input[--help][$HOME *][][--]",
    stderr: "muxbus: holding browser as ada#7 (in 10m)\noops\n",
  });
  assert.equal((await bus.run(wrap("kill -KILL $$"))).code, 137);
  assert.deepEqual(await story(bus), ["claim ada", "release ada", "claim ada", "release ada"]);
});

e2e("a command that cannot start gives 127 and frees the resource", async (bus) => {
  await bus.sh("touch plain");
  const causes = { nothing: /no such program/, "./plain": /not executable/, "echo hi": /sh -c/, "": /cannot run/ };
  for (const [program, cause] of Object.entries(causes)) {
    const { code, stderr } = await bus.run(thread("with browser --as ada --ttl 10m --", program));
    assert.equal(code, 127, stderr);
    assert.match(stderr, cause);
  }
  assert.deepEqual(await story(bus), Array(4).fill(["claim ada", "release ada"]).flat());
});

e2e("a refused with exits 1 and runs nothing", async (bus) => {
  await bus.ok(thread("claim browser --as bob"));
  const { code, stdout, stderr } = await bus.run(wrap("echo ran"));
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /browser is held by bob#/);
});

e2e("with warns of a lapse while the command runs, and leaves the next holder alone", async (bus) => {
  const wrapper = await started(bus, wrap(`${GATE}; exit 4`, "--as ada --ttl 200ms"), "runs on without it");
  assert.match(wrapper.stderr, /warning: the lease on browser lapsed at \d\d:\d\d:\d\d, and the command runs on/);
  await bus.ok(thread("claim browser --as bob"));
  open(bus);
  const { code, stderr } = await wrapper.closed;
  assert.equal(code, 4);
  assert.match(stderr, /could not release: the lease on browser lapsed/);
  assert.equal((await holds(bus))[0].Holder.Name, "bob");
});

e2e("inside a with, with re-enters, claim only lengthens and release is refused", async (bus) => {
  bus.env.MUXBUS_ID = "ada";
  const script = `
    muxbus thread with browser --ttl 1s -- echo inner
    for ttl in 1s 0 5w; do muxbus thread claim browser --ttl $ttl; done
    muxbus thread release browser; echo release $?
    muxbus thread with browser --as bob --ttl 1m -- echo intruder; echo bob $?`;
  const { stdout, stderr } = await bus.ok(wrap(script, "--ttl 3d12h"));
  assert.match(stdout, /^inner\n(claimed .*\(in 3d1\dh\)\n){2}claimed .*\(in 35d\)\nrelease 1\nbob 1\n$/);
  assert.match(stderr, /held by the `thread with` that runs this command/);
  assert.doesNotMatch(stderr, /warning/);
  assert.deepEqual(await story(bus), [...Array(4).fill("claim ada"), "release ada"]);
});

e2e("under one's own claim, with commands take turns and leave the claim standing", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  const before = await bus.json(thread("claim browser --as ada --ttl 1h --json"));
  const stranger = await started(bus, thread("claim browser --as bob --wait 10m"), "waiting up to");
  const first = await started(bus, wrap(GATE), "ready");
  const second = await started(bus, wrap("test -e gate", "--as ada --ttl 1m --wait 10m"), "waiting up to");
  open(bus);
  assert.deepEqual([(await first.closed).code, (await second.closed).code], [0, 0]);
  stranger.kill();
  await stranger.closed;
  assert.deepEqual(await holds(bus), before);
  assert.deepEqual(await story(bus), ["claim ada"]);
});

e2e("releasing one's claim does not free the resource under one's running with", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("claim browser --as ada"));
  const wrapper = await started(bus, wrap(GATE), "ready");
  assert.match((await bus.ok(thread("release browser --as ada"))).stderr, /stays held/);
  assert.equal((await bus.run(thread("claim browser --as bob"))).code, 1);
  open(bus);
  await wrapper.closed;
  assert.deepEqual(await story(bus), ["claim ada", "release ada"]);
});

e2e("a killed wrapper's lease lasts as long as its command", async (bus) => {
  const wrapper = await started(bus, wrap(`echo $$; ${GATE}`), "ready");
  const command = parseInt(wrapper.stdout);
  wrapper.kill("SIGKILL");
  await until(() => !wrapper.running, "the wrapper's death");
  const waiter = await started(bus, thread("claim browser --as bob --wait 10m"), "waiting up to");
  assert.ok(isAlive(command));
  open(bus);
  assert.equal((await waiter.closed).code, 0);
});
