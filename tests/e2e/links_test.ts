import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listenSocket } from "../../src/platform/unix_socket.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";
import { Peer } from "../support/socket.ts";

/** Adds the links, and moves the bus to its default place in the sandbox's home. */
function link(bus: Sandbox) {
  for (const name of ["bermuda", "herdlet"]) Deno.symlinkSync("muxbus", join(bus.bin, name));
  delete bus.env.MUXBUS_HOME;
}

e2e("as bermuda it serves thread and room with the old prefix and exit codes, and nothing else", async (bus) => {
  link(bus);
  Deno.mkdirSync(join(bus.home, ".bermuda"));
  Deno.writeTextFileSync(join(bus.home, ".bermuda/bermuda.db"), "theirs");
  const first = await bus.sh("bermuda thread claim browser --as ada --ttl 5m");
  assert.match(first.stdout, /^claimed browser as ada/);
  assert.match(first.stderr, /^bermuda: this is muxbus, which does not see the threads and claims in .*\.bermuda/);

  const expected: [string, number, RegExp][] = [
    ["bermuda thread claim browser --as bob --wait 10ms", 1, /^bermuda: .*browser is held by ada/m],
    ["bermuda thread log --nonsense", 2, /^bermuda: unknown flag --nonsense; see `bermuda thread log --help`\n$/],
    ["bermuda thread with gpu --as ada --ttl 1m -- sh -c 'exit 7'", 7, /^bermuda: holding gpu as ada/],
    ["bermuda room status", 0, /^browser +ada/m],
    ["muxbus thread status", 0, /^browser +ada/m],
    ["bermuda job list", 2, /^bermuda: this is muxbus, .* not `bermuda job`/],
    ["bermuda run list", 2, /not `bermuda run`/],
    ["bermuda --help", 0, /COMMANDS\n {2}thread, room .*\n\nEXAMPLES/],
  ];
  for (const [line, code, pattern] of expected) {
    const result = await bus.sh(line);
    assert.match(result.stdout + result.stderr, pattern);
    assert.equal(result.code, code, line);
  }
  assert.deepEqual([...Deno.readDirSync(join(bus.home, ".bermuda"))].map(({ name }) => name), ["bermuda.db"]);
});

e2e("as herdlet it has the old version and prefix, and the old socket leads to the one bus", async (bus) => {
  link(bus);
  assert.equal((await bus.sh("herdlet --version")).stdout, "herdlet 0.6.2\n");
  const { code, stderr } = await bus.sh("herdlet get --id nobody");
  assert.deepEqual([code, stderr.split(" ")[0]], [1, "herdlet:"]);

  await bus.sh("herdlet report --id ada --state working && muxbus report --id bob --state idle");
  const peer = await Peer.connect(join(bus.home, ".herdlet.sock"));
  assert.deepEqual((await peer.call("agent.list")).agents.map(({ id }) => id), ["ada", "bob"]);
  peer.connection.close();
});

e2e("herdlet's socket is taken over only by the default bus, and only while nobody listens there", async (bus) => {
  link(bus);
  const old = join(bus.home, ".herdlet.sock");
  await bus.sh("herdlet serve --stop", { env: { MUXBUS_HOME: bus.state } });
  assert.throws(() => Deno.lstatSync(old), Deno.errors.NotFound);
  const theirs = await listenSocket(join(bus.root, "theirs.sock"));
  // A second name outlasts the listener, like the socket of a daemon that was killed.
  Deno.linkSync(join(bus.root, "theirs.sock"), old);
  try {
    assert.match((await bus.sh("herdlet serve --stop")).stderr, /another daemon listens on .*\.herdlet\.sock/);
    assert.ok(Deno.lstatSync(old).isSocket);
  } finally {
    theirs.close();
  }
  await bus.sh("herdlet serve --stop");
  assert.equal(Deno.readLinkSync(old), join(bus.home, ".muxbus/bus.sock"));
});

e2e("a copy goes by its own name, and can start its daemon", async (bus) => {
  const { stderr } = await bus.sh("cp -L ../bin/muxbus bermuda && ./bermuda report --id a --state idle; ./bermuda job");
  assert.match(stderr, /^bermuda: this is muxbus/);
  await until(() => existsSync(bus.socket), "the daemon");
});
