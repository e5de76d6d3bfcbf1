import assert from "node:assert/strict";
import { join } from "node:path";
import { e2e, isAlive, quote, type Sandbox, until } from "../support/e2e.ts";
import { GATE, holds, lines, open, started, story, wrap } from "./leases_rig.ts";

// Notes each signal at once, since `wait` is cut short by a trap. SIGTERM ends it.
const RECORDER = `
for name in INT HUP USR2; do trap "echo $name >> signals" $name; done
trap 'echo TERM >> signals; exit 9' TERM
echo $PPID > wrapper
while :; do (trap '' HUP; exec sleep 0.1) & wait; done`;

/** A shell line that runs `script` under a lease. */
function commandLine(bus: Sandbox, script: string): string {
  Deno.writeTextFileSync(join(bus.cwd, "script"), script);
  return ["muxbus", ...wrap(". ./script")].map(quote).join(" ");
}

e2e("a signal to the wrapper ends the command, and gives 128 plus its number", async (bus) => {
  for (const [signal, code] of [["SIGINT", 130], ["SIGTERM", 143], ["SIGHUP", 129]] as const) {
    const wrapper = await started(bus, wrap("echo ready; exec sleep 600"), "ready");
    wrapper.kill(signal);
    assert.equal((await wrapper.closed).code, code);
  }
  assert.deepEqual(await story(bus), Array(3).fill(["claim ada", "release ada"]).flat());
});

e2e("the lease is kept until a signalled command has cleaned up", async (bus) => {
  const wrapper = await started(bus, wrap(`trap 'echo cleaning' TERM; ${GATE}; exit 5`), "ready");
  wrapper.kill("SIGTERM");
  await wrapper.waitFor("cleaning");
  assert.equal((await holds(bus)).length, 1);
  open(bus);
  assert.equal((await wrapper.closed).code, 5);
  assert.deepEqual(await story(bus), ["claim ada", "release ada"]);
});

e2e("a signal to the whole process group reaches the command once", async (bus) => {
  const wrapper = bus.spawn(wrap(RECORDER));
  await lines(bus, "wrapper");
  // A round trip, after which the wrapper is known to be forwarding.
  wrapper.kill("SIGUSR2");
  await lines(bus, "signals");
  wrapper.killGroup("SIGHUP");
  await lines(bus, "signals", 2);
  wrapper.kill("SIGTERM");
  assert.equal((await wrapper.closed).code, 9);
  assert.deepEqual(await lines(bus, "signals"), ["USR2", "HUP", "TERM"]);
});

e2e("under nohup, a hang-up ends neither the waiter nor its command", async (bus) => {
  const holder = await started(bus, wrap("echo ready; exec sleep 600"), "ready");
  const wrapper = bus.start(["nohup", "muxbus", ...wrap(`${GATE}; exit 6`, "--as bob --ttl 10m --wait 10m")]);
  await wrapper.waitFor("waiting up to");
  wrapper.killGroup("SIGHUP");
  holder.kill();
  await wrapper.waitFor("ready");
  wrapper.killGroup("SIGHUP");
  open(bus);
  assert.equal((await wrapper.closed).code, 6);
});

e2e("in a terminal, Ctrl-C reaches the command once, and so does SIGINT to the wrapper alone", async (bus) => {
  const tmux = await bus.tmux();
  await tmux.type(tmux.pane, `${commandLine(bus, RECORDER)}; echo status $?`);
  const wrapper = Number((await lines(bus, "wrapper"))[0]);
  const ctrlC = () => tmux.run("send-keys", "-t", tmux.pane, "C-c");
  const interrupt = () => Deno.kill(wrapper, "SIGINT");
  const expected: string[] = [];
  for (const send of [interrupt, ctrlC, ctrlC, interrupt]) {
    await send();
    await lines(bus, "signals", expected.push("INT"));
    // Signals are forwarded in order, so a second SIGINT would come before this one.
    Deno.kill(wrapper, "SIGUSR2");
    await lines(bus, "signals", expected.push("USR2"));
  }
  Deno.kill(wrapper, "SIGTERM");
  await tmux.waitFor(tmux.pane, "status 9");
  assert.deepEqual(await lines(bus, "signals"), [...expected, "TERM"]);
});

e2e("an interactive command reads the terminal, also after Ctrl-Z and fg", async (bus) => {
  const tmux = await bus.tmux();
  const script = `test -t 0 && test -t 1 && echo ready; read a; echo "got $a"; read b </dev/tty; echo "got $b"; exit 7`;
  await tmux.type(tmux.pane, commandLine(bus, script));
  await tmux.waitFor(tmux.pane, "ready");
  await tmux.type(tmux.pane, "one");
  await tmux.waitFor(tmux.pane, "got one");
  await tmux.run("send-keys", "-t", tmux.pane, "C-z");
  await tmux.waitFor(tmux.pane, "Stopped");
  assert.equal((await holds(bus)).length, 1);
  await tmux.type(tmux.pane, "fg; echo status $?");
  await tmux.waitFor(tmux.pane, /status \$\?\n.*muxbus/);
  await tmux.type(tmux.pane, "two");
  await tmux.waitFor(tmux.pane, /got two\nstatus 7/);
  assert.deepEqual(await story(bus), ["claim ada", "release ada"]);
});

for (const [how, prefix] of [["a shell's job", ""], ["the pane's own process", "exec "]]) {
  e2e(`closing the pane ends the command and releases, when with is ${how}`, async (bus) => {
    const tmux = await bus.tmux();
    const pane = await tmux.newPane();
    await tmux.type(pane, prefix + commandLine(bus, "echo $$ > pid; exec sleep 600"));
    const command = Number((await lines(bus, "pid"))[0]);
    await tmux.run("kill-pane", "-t", pane);
    await until(async () => (await story(bus)).includes("release ada"), "the release");
    assert.ok(!isAlive(command));
  });
}
