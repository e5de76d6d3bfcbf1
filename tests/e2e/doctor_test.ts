import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { MAX_LOG_BYTES, openLog } from "../../src/daemon/log.ts";
import { e2e, isAlive, writeExecutable } from "../support/e2e.ts";
import { Peer, serve } from "../support/socket.ts";
import { doctor } from "./doctor_rig.ts";

e2e("on a new machine doctor passes, says the same as text, and makes no store and no daemon", async (bus) => {
  const findings = (await doctor(bus))
    .has("store", /^ok: none yet/).has("daemon", /^ok: not running/).has("tmux", /^ok: tmux .*no server/)
    .has("herdr", /^ok: no server/).has("path", /^ok/).has("claude", /^ok: not installed/).has("sandbox", /^ok/)
    .has("identity", /^warn: .* => pass --as NAME; agents get theirs from their hooks$/);
  const lines = findings.all.flatMap(({ status, check, detail, remedy }) => [
    `${status} ${check} ${detail}`,
    ...remedy ? [` fix: ${remedy}`] : [],
  ]);
  assert.equal((await bus.ok(["doctor"])).stdout.replace(/ +/g, " "), `${lines.join("\n")}\n`);
  assert.ok(!existsSync(bus.state));
  assert.deepEqual([...Deno.readDirSync(bus.home)], []);
});

e2e("a daemon passes, is flagged on another store, fails when suspended, and then the remedy works", async (bus) => {
  const daemon = await serve(bus);
  (await doctor(bus, { env: { MUXBUS_ID: "ada" } }))
    .has("daemon", new RegExp(`^ok: .*pid ${daemon.pid}`)).has("identity", /^ok: ada.*MUXBUS_ID/);
  (await doctor(bus, { env: { MUXBUS_HOME: `${bus.root}/other`, MUXBUS_SOCKET: bus.socket } }))
    .has("daemon", /^warn: .*another store.*unset MUXBUS_SOCKET/);
  daemon.kill("SIGSTOP");
  (await doctor(bus)).has("daemon", /^fail: pid \d+ does not answer.* => run `muxbus serve --stop`/);
  assert.equal((await bus.ok(["serve", "--stop"])).stdout, `stopped the daemon (pid ${daemon.pid})\n`);
  assert.ok(!isAlive(daemon.pid));
});

e2e("a daemon of another release is flagged, with the side to change", async (bus) => {
  // No other release exists to run, so a listener that gives another version stands in at a real daemon's address.
  const daemon = await serve(bus);
  daemon.kill("SIGSTOP");
  await Deno.remove(bus.socket);
  const listener = Deno.listen({ transport: "unix", path: bus.socket });
  for (const [version, remedy] of [["0.0.0", "serve --stop"], ["999.0.0", "upgrade this muxbus"]]) {
    const findings = doctor(bus);
    const peer = new Peer(await listener.accept());
    await peer.send({ id: (await peer.read()).id, result: { type: "pong", version } });
    (await findings).has("daemon", new RegExp(`^warn: it is version ${version}.* => .*${remedy}`));
    peer.close();
  }
  listener.close();
});

e2e("tmux passes when it answers, and is flagged when suspended, old or missing", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  (await doctor(bus, { env })).has("tmux", /^ok: .*1 pane on/);
  Deno.kill(Number(env.TMUX.split(",")[1]), "SIGSTOP");
  (await doctor(bus, { env })).has("tmux", /^fail: .*did not answer.* => .*not suspended/);
  await Deno.remove(`${bus.bin}/tmux`);
  await writeExecutable(`${bus.bin}/tmux`, "#!/bin/sh\necho tmux 2.9a\n");
  (await doctor(bus)).has("tmux", /^warn: tmux 2.9a is too old.* => install tmux 3.2/);

  const bare = `${bus.root}/bare`;
  await bus.sh(`mkdir ${bare} && ln -s "$(command -v bash)" ${bare}/`);
  (await doctor(bus, { env: { PATH: bare } }))
    .has("tmux", /^warn: it is not on PATH => install tmux/).has("path", /^fail: .* => add its directory to PATH/);
  (await doctor(bus, { env: { ...env, PATH: bare } })).has("tmux", /^fail: it is not on PATH/);
});

e2e("each bad setting is named, and the other checks still run", async (bus) => {
  const env = { MUXBUS_MAX_AGE: "3 days", HERDLET_BLOCKED_REEMIT: "x", MUXBUS_NOTIFY_AFTER: "soon", MUXBUS_ID: "ada" };
  const findings = (await doctor(bus, { env })).has("identity", /^ok: ada/);
  for (const name of ["MUXBUS_MAX_AGE", "HERDLET_BLOCKED_REEMIT", "MUXBUS_NOTIFY_AFTER"]) {
    findings.has("settings", new RegExp(`^fail: ${name} is ".*" => set it to a number of seconds`, "m"));
  }
});

e2e("doctor gives the mode in force, and it and guard name a bad line of the settings file", async (bus) => {
  await bus.sh(`git init -q && mkdir sub && echo 'collisions = "Warn"' >.muxbus.toml`);
  const options = { cwd: `${bus.cwd}/sub` };
  (await doctor(bus, options)).has("files", /^ok: collisions = "warn"/);
  await Deno.writeTextFile(`${bus.cwd}/.muxbus.toml`, '\ncolisions = "off"');
  (await doctor(bus, options)).has("files", /^ok: collisions = "deny"/)
    .has("settings", /^fail: .*\.muxbus\.toml:2: there is no setting colisions => did you mean collisions/m);
  assert.match((await bus.ok(["guard", "a"], options)).stderr, /^muxbus: .*\.muxbus\.toml:2: .*collisions\?\n$/);
});

e2e("tmux is not missed in a herdr pane", async (bus) => {
  const bare = `${bus.root}/bare`;
  await bus.sh(`mkdir ${bare} && ln -s "$(command -v bash)" ${bare}/`);
  const env = { PATH: bare, HERDR_PANE_ID: "w1:p1", HERDR_SOCKET_PATH: `${bus.root}/herdr.sock` };
  (await doctor(bus, { env })).has("tmux", /^ok: not installed, and not needed in herdr/);
});

e2e("inside a herdr that cannot be reached, its check fails", async (bus) => {
  const env = { HERDR_ENV: "1", HERDR_PANE_ID: "w1:p1", HERDR_SOCKET_PATH: `${bus.root}/herdr.sock` };
  (await doctor(bus, { env })).has("herdr", /^fail: .* => check that herdr runs/);
});

e2e("an unwired agent is flagged until its remedy is run, and settings that do not parse fail", async (bus) => {
  await Deno.mkdir(`${bus.home}/.claude`);
  (await doctor(bus)).has("claude", /^warn: not wired: .*hooks.* => muxbus setup claude$/);
  await bus.ok(["setup", "claude"]);
  (await doctor(bus)).has("claude", /^ok: wired in .*hooks/);
  await Deno.writeTextFile(`${bus.home}/.claude/settings.json`, '{"hooks": ');
  (await doctor(bus)).has("claude", /^fail: .* => mend .*settings\.json, then run `muxbus setup claude`$/);
});

e2e("serve --stop ends the daemon and removes its socket, and with none it makes nothing", async (bus) => {
  assert.equal((await bus.ok(["serve", "--stop"])).stdout, "no daemon is running\n");
  assert.ok(!existsSync(bus.state));
  await bus.ok(["report", "--id", "ada", "--state", "idle"]);
  const pid = Number(/pid (\d+)/.exec((await bus.ok(["serve", "--stop"])).stdout)![1]);
  assert.deepEqual([isAlive(pid), existsSync(bus.socket)], [false, false]);
});

e2e("the daemon sets a full log aside, and no amount of logging outgrows the two files", async (bus) => {
  const [log, old] = [`${bus.state}/daemon.log`, `${bus.state}/daemon.log.1`];
  await Deno.mkdir(bus.state);
  await Deno.writeTextFile(log, "x".repeat(MAX_LOG_BYTES));
  await serve(bus);
  await bus.ok(["serve", "--stop"]);
  assert.equal(Deno.statSync(old).size, MAX_LOG_BYTES);
  assert.match(Deno.readTextFileSync(log), /^\S+ \[\d+\] .*listens on/);
  for (let n = 0; n < 400; n++) openLog(bus.state)("y".repeat(MAX_LOG_BYTES));
  for (const path of [log, old]) assert.ok(Deno.statSync(path).size < MAX_LOG_BYTES + 4096);
});
