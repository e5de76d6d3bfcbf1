import assert from "node:assert/strict";
import { e2e, isAlive, type Sandbox, until } from "../support/e2e.ts";
import { signalIfAlive } from "../support/process.ts";
import { holding, holds, lines, sideBySide, slay, stateOf, successor, thread, wrap } from "./leases_rig.ts";

const ORDERS = [
  ["wrapper", "command", "waiter"],
  ["wrapper", "waiter", "command"],
  ["command", "wrapper", "waiter"],
  ["command", "waiter", "wrapper"],
  ["waiter", "wrapper", "command"],
  ["waiter", "command", "wrapper"],
] as const;

async function killInOrder(bus: Sandbox, order: typeof ORDERS[number]) {
  const { wrapper, command } = await holding(bus);
  // It may be granted before its turn to die, and its command then ends with it. $PPID would not do: a shell that
  // starts after that death has init for its parent.
  const args = wrap("while kill -0 $WAITER; do sleep 0.1; done", "--as bob --ttl 10m --wait 10m");
  const waiter = bus.start(["sh", "-c", 'export WAITER=$$; exec "$@"', "sh", "muxbus", ...args]);
  await waiter.waitFor("waiting up to");
  const last = await successor(bus, command, "cy");
  const pids = { wrapper: wrapper.pid, command, waiter: waiter.pid };
  for (const victim of order) {
    // A wrapper ends by itself after its command.
    if (victim === "wrapper") wrapper.kill("SIGKILL");
    else signalIfAlive(pids[victim], "SIGKILL");
    await until(() => !isAlive(pids[victim]), `the death of the ${victim}`);
    if (isAlive(command)) assert.match((await bus.ok(thread("status"))).stdout, /browser +ada/);
  }
  assert.equal((await last.closed).stdout, "alone\n");
  assert.deepEqual(await holds(bus), []);
}

Deno.test("in whichever order wrapper, command and waiter are killed, the next in line runs alone", () =>
  sideBySide(Object.fromEntries(ORDERS.map((order) => [order.join(), (bus) => killInOrder(bus, order)]))));

e2e("a stopped wrapper keeps its lease, and once it is a zombie like its command, the lease is free", async (bus) => {
  // The wrapper's parent never reaps it, and a stopped wrapper does not reap its command.
  const script = "echo $PPID > pids; echo $$ >> pids; exec sleep 600";
  bus.start(["sh", "-c", '"$@" & exec sleep 600', "sh", "muxbus", ...wrap(script)]);
  const [wrapper, command] = (await lines(bus, "pids", 2)).map(Number) as [number, number];
  const next = await successor(bus, command);
  Deno.kill(wrapper, "SIGSTOP");
  await slay(command);
  assert.match((await bus.sh(stateOf(command))).stdout, /^Z/);
  assert.match((await bus.ok(thread("status"))).stdout, /browser +ada/);
  await slay(wrapper);
  assert.equal((await next.closed).stdout, "alone\n");
  assert.match((await bus.sh(stateOf(wrapper))).stdout, /^Z/);
});

const SIGNALS = "HUP INT QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 PIPE ALRM TERM CHLD CONT TSTP TTIN TTOU URG XCPU " +
  "XFSZ VTALRM PROF WINCH IO SYS";
const FORWARDED = ["HUP", "INT", "QUIT", "TERM", "USR1", "USR2"];

e2e("no signal to the wrapper alone frees the resource while the command or its child is at work", async (bus) => {
  const pending = SIGNALS.split(" ");
  const tryEach = async () => {
    for (let name; (name = pending.shift());) {
      // The shell dies of a signal, and leaves the child that does the work.
      const script = `sh -c 'echo $$ > ${name}; exec sleep 600'; true`;
      const args = thread(`with ${name} --as ada --ttl 10m -- sh -c`, script);
      const wrapper = bus.start(["sh", "-c", 'ulimit -c 0; exec "$@"', "sh", "muxbus", ...args]);
      const child = Number((await lines(bus, name))[0]);
      wrapper.kill(`SIG${name}` as Deno.Signal);
      // A shell puts SIGINT off until its child has ended.
      if (FORWARDED.includes(name) && name !== "INT") {
        await wrapper.exited;
        assert.ok(!isAlive(child), `SIG${name} left the child at work`);
      } else {
        const { code } = await bus.run(thread(`claim ${name} --as bob`));
        assert.ok(code === 1 || !isAlive(child), `SIG${name} let a second holder in`);
      }
      wrapper.killGroup("SIGKILL");
    }
  };
  await Promise.all([tryEach(), tryEach(), tryEach()]);
});
