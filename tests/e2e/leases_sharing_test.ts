import assert from "node:assert/strict";
import { e2e } from "../support/e2e.ts";
import { check, GATE, inOneShell, lines, open, started, thread, wrap } from "./leases_rig.ts";

e2e("a command's token is current while it runs, and the next one is higher", async (bus) => {
  inOneShell(bus);
  const script = `echo $MUXBUS_LEASE_TOKEN; set -e
    muxbus thread check browser >&2; muxbus thread check browser --token $MUXBUS_LEASE_TOKEN >&2`;
  const first = Number((await bus.ok(wrap(script))).stdout);
  const second = Number((await bus.ok(wrap(script))).stdout);
  assert.ok(second > first);
  await bus.ok(thread("claim browser --as ada"));
  const codes = [`--token ${second}`, "--as ada", "--as bob"].map((flags) => check(bus, flags));
  assert.deepEqual(await Promise.all(codes), [1, 0, 1]);
});

e2e("holders of slots get distinct numbers, and a waiter gets the one that is broken", async (bus) => {
  const args = wrap(`echo $MUXBUS_LEASE_SLOT >> slots; ${GATE}`, "--as ada --ttl 10m --slots 3 --wait 10m");
  const wrappers = Array.from({ length: 3 }, () => bus.spawn(args));
  assert.deepEqual((await lines(bus, "slots", 3)).sort(), ["1", "2", "3"]);
  wrappers.push(await started(bus, args, "waiting up to"));
  await bus.ok(thread("break browser --slot 2 --as pat --why stuck"));
  assert.equal((await lines(bus, "slots", 4))[3], "2");
  open(bus);
  for (const wrapper of wrappers) assert.equal((await wrapper.closed).code, 0);
});

e2e("several resources are taken all or none, and a newcomer cannot take one from under their waiter", async (bus) => {
  inOneShell(bus);
  await bus.ok(thread("claim gpu --as ada"));
  const script = "for it in browser gpu; do muxbus thread check $it --token $MUXBUS_LEASE_TOKEN || exit; done";
  const both = await started(bus, thread("with browser gpu --as bob --ttl 10m --wait 10m -- sh -c", script), "waiting");
  assert.match((await bus.run(thread("claim browser --as cy"))).stderr, /browser goes first to bob/);
  await bus.ok(thread("release gpu --as ada"));
  assert.equal((await both.closed).code, 0);
});
