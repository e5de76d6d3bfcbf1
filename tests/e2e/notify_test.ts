import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { e2e, isAlive, type Sandbox, until, writeExecutable } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";

const RECORD = 'echo "$MUXBUS_NOTIFY_KIND $MUXBUS_NOTIFY_AGENT" >> "$HOME/told"';

const read = (bus: Sandbox, name: string) => Deno.readTextFileSync(`${bus.home}/${name}`);
const told = (bus: Sandbox) => read(bus, "told").trimEnd().split("\n");
const ask = (bus: Sandbox, as: string, MUXBUS_NOTIFY?: string, text = "may I?") =>
  bus.ok(["thread", "ask", "--as", as, text], { env: { MUXBUS_NOTIFY } });

/** Waits for a round of the daemon that began after all that the test has done. */
async function nextRound(bus: Sandbox, as: string) {
  await ask(bus, as);
  await until(() => told(bus).includes(`ask ${as}`), `word of ${as}'s ask`);
}

e2e("each ask is notified once, by the asker or else by the daemon", async (bus) => {
  await serve(bus, { env: { MUXBUS_NOTIFY: RECORD } });
  await ask(bus, "ada", RECORD);
  assert.deepEqual(told(bus), ["ask ada"]);
  await nextRound(bus, "bob");
  await nextRound(bus, "cy");
  assert.deepEqual(told(bus), ["ask ada", "ask bob", "ask cy"]);
});

e2e("each spell of being blocked is notified once, even across a restart of the daemon", async (bus) => {
  const env = { MUXBUS_NOTIFY: RECORD, MUXBUS_NOTIFY_AFTER: "0.001" };
  const report = (state: string) => bus.ok(["report", "--id", "ada", "--state", state]);
  const spells = () => told(bus).filter((line) => line === "blocked ada").length;
  const daemon = await serve(bus, { env });
  await report("blocked");
  await until(() => spells() === 1, "the first spell");
  await report("blocked");
  daemon.kill();
  await daemon.exited;
  await serve(bus, { env });
  await nextRound(bus, "bob");
  await nextRound(bus, "cy");
  assert.equal(spells(), 1);
  await report("working");
  await report("blocked");
  await until(() => spells() === 2, "the second spell");
});

e2e("a daemon that is killed while it notifies of one failure leaves the others to the next", async (bus) => {
  const daemon = await serve(bus, { env: { MUXBUS_NOTIFY: `${RECORD}; kill -9 $PPID` } });
  await withPeers(`${bus.state}/bus.sock`, async (connect) => {
    const peer = await connect();
    for (const id of ["ada", "bob", "cy"]) await peer.call("agent.report", { id, state: "done", failure: "limit" });
  });
  await daemon.exited;
  await serve(bus, { env: { MUXBUS_NOTIFY: RECORD } });
  await until(() => told(bus).length >= 3, "the other two");
  assert.deepEqual(told(bus), ["limit ada", "limit bob", "limit cy"]);
});

e2e("a bad MUXBUS_NOTIFY_AFTER is logged, and the daemon goes on with its chores", async (bus) => {
  await serve(bus, { env: { MUXBUS_NOTIFY: RECORD, MUXBUS_NOTIFY_AFTER: "soon" } });
  await bus.ok(["report", "--id", "ada", "--state", "blocked"]);
  await until(() => Deno.readTextFileSync(`${bus.state}/daemon.log`).includes('AFTER is "soon"'), "the complaint");
  await nextRound(bus, "bob");
});

e2e("the text reaches the command as data, however odd or long", async (bus) => {
  const keep = 'printf "%s\\n" "$#" "$2" "$MUXBUS_NOTIFY_TEXT" > "$HOME/got"; cat >> "$HOME/got"';
  await writeExecutable(`${bus.bin}/keep`, `#!/bin/sh\n${keep}\n`);
  const text = "$(touch made) `touch made` '; touch made; \" * %s\ntouch made ";
  await ask(bus, "ada", "keep --title", `${text}\x1b[2J`);
  assert.equal(read(bus, "got"), `2\n${`muxbus: ada asks (1): ${text}\\x1b[2J\n`.repeat(3)}`);
  assert.ok(!existsSync(`${bus.cwd}/made`));
  assert.equal((await ask(bus, "ada", "keep --title", "\x01".repeat(32 * 1024))).stderr, "");
  assert.match(read(bus, "got"), /^2\nmuxbus: ada asks \(2\): \\x01/);
});

e2e("a command that fails or hangs costs a warning and leaves no process, and & is not waited for", async (bus) => {
  await serve(bus);
  const [failed, hung, detached] = await Promise.all([
    ask(bus, "ada", "echo no display >&2; exit 3"),
    ask(bus, "bob", `sh -c 'echo $$ > "$HOME/hung"; exec sleep 600'; true`),
    ask(bus, "cy", '(until [ -e go ] || [ ! -d "$HOME" ]; do sleep 0.1; done; touch "$HOME/went") &'),
  ]);
  assert.match(failed.stderr, /warning: MUXBUS_NOTIFY exited 3: no display/);
  assert.match(hung.stderr, /warning: MUXBUS_NOTIFY was stopped after 5s/);
  await until(() => !isAlive(Number(read(bus, "hung"))), "the hung command to end");
  assert.equal(detached.stderr, "");
  Deno.writeTextFileSync(`${bus.cwd}/go`, "");
  await until(() => existsSync(`${bus.home}/went`), "the background command to go on");
  assert.equal((await bus.json(["thread", "asks", "--json"])).length, 3);
});
