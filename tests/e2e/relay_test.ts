import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { namedProgram } from "../../scripts/lib/named_program.ts";
import { findProgram } from "../../src/platform/process/programs.ts";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import { e2e, isAlive, type Sandbox, until } from "../support/e2e.ts";
import { Peer } from "../support/socket.ts";
import { doctor } from "./doctor_rig.ts";
import { NO_NAMESPACE } from "./faults_rig.ts";
import { EDIT, READ, withRelay } from "./relay_rig.ts";

const WHOLE = "hook --agent claude";
const REST = `${WHOLE} --ticket`;
const AWKWARD = `a\\nb \\\\ 'c' "d" $(touch ran) \`touch ran\` %s é😀`;

const onPath = (name: string) => findProgram(name, Deno.env.toObject());
const SHELLS = {
  dash: onPath("dash"),
  bash: onPath("bash"),
  busybox: onPath("busybox"),
  ...Deno.env.get("BASH3_BIN") && { "bash 3.2": namedProgram("BASH3_BIN") },
};

async function signalDaemon(bus: Sandbox, signal: "SIGSTOP" | "SIGKILL"): Promise<number> {
  const pid = await until(() => bus.daemonPid(), "a daemon");
  Deno.kill(pid, signal);
  await until(() => signal === "SIGSTOP" ? tryProcessInfo(pid)?.stopped : !isAlive(pid), `${signal} to take effect`);
  return pid;
}

const holdsLock = (pid: number) => new RegExp(`^\\d+: \\w+ +\\w+ +WRITE ${pid} `, "m");

/** Stops the daemon, inside a commit or outside one. */
async function stopDaemon(bus: Sandbox, inCommit: boolean): Promise<number> {
  const { ino } = Deno.statSync(join(bus.state, "store.lock"));
  return await until(async () => {
    const pid = await signalDaemon(bus, "SIGSTOP");
    const locks = Deno.build.os === "linux" ? Deno.readTextFileSync("/proc/locks").split("\n") : [];
    if (locks.some((line) => holdsLock(pid).test(line) && line.includes(`:${ino} `)) === inCommit) return pid;
    Deno.kill(pid, "SIGCONT");
  }, "the daemon to stop at the right moment");
}

for (const [name, shell] of Object.entries(SHELLS)) {
  e2e(`in ${name}, the installed line reaches the daemon, and does without a stopped or dead one`, async (bus) => {
    const relay = await withRelay(bus, shell);
    await relay.claim();
    await relay.mention(AWKWARD);
    assert.ok((await relay.fire("PostToolUse", READ)).includes(JSON.stringify(`@ada ${AWKWARD}`)));
    assert.match(await relay.fire("PreToolUse", EDIT), /a\.txt.* bob/);
    await relay.fire("UserPromptSubmit", { prompt: AWKWARD });
    assert.equal((await bus.json(["get", "--id", "ada"])).result.message, AWKWARD);
    assert.deepEqual([relay.fallbacks(), existsSync(join(bus.cwd, "ran"))], [[], false]);

    const [fifos, pid] = [await relay.fifos(), await stopDaemon(bus, false)];
    await relay.mention("while it is stopped");
    const waiting = relay.start("PostToolUse", READ, { env: { API_KEY: "secret" } });
    const request = await until(() => {
      const texts = [...Deno.readDirSync(`${fifos}/requests`)]
        .map(({ name }) => Deno.readTextFileSync(`${fifos}/requests/${name}`));
      return texts.find((text) => text.includes("PostToolUse"));
    }, "the request");
    assert.deepEqual([request.includes("\0MUXBUS_ID=ada\0"), request.includes("secret")], [true, false]);
    assert.match((await waiting.closed).stdout, /while it is stopped/);
    assert.match(await relay.fire("PreToolUse", EDIT), /a\.txt.* bob/);
    await relay.fire("PermissionRequest", EDIT);
    assert.deepEqual(relay.fallbacks(), [REST, WHOLE, WHOLE]);
    Deno.kill(pid, "SIGCONT");
    assert.notEqual(await relay.fifos(), fifos);
    assert.equal((await bus.json(["get", "--id", "ada"])).result.state, "blocked");
    await relay.warmUp();

    await signalDaemon(bus, "SIGKILL");
    assert.match(await relay.fire("PreToolUse", EDIT), /a\.txt.* bob/);
    assert.equal(relay.fallbacks().length, 1);
    await relay.warmUp();
  }, { skip: !shell && `${name} is not installed` });
}

e2e("a daemon that is killed in a call, or stopped inside a commit, costs no event and no guard", async (bus) => {
  const relay = await withRelay(bus);
  await relay.claim();
  const fifos = await relay.fifos();
  await stopDaemon(bus, false);
  const waiting = relay.start("PreToolUse", EDIT);
  await until(() => [...Deno.readDirSync(`${fifos}/requests`)].length > 0, "the request");
  await signalDaemon(bus, "SIGKILL");
  assert.match((await waiting.closed).stdout, /"deny"/);
  await relay.warmUp();

  await relay.mention("in a commit");
  const peer = await Peer.connect(bus.socket);
  const reporting = (async () => {
    while (await peer.ask("agent.report", { id: "busy", state: "working" }).catch(() => undefined));
  })();
  const frozen = await stopDaemon(bus, true);
  assert.match(await relay.fire("PostToolUse", READ), /in a commit/);
  assert.equal(isAlive(frozen), false);
  await reporting;
  peer.close();
  assert.equal(await relay.fire("PostToolUse", READ), "");
}, { skip: Deno.build.os !== "linux" && "only Linux shows who holds a lock" });

e2e("what the daemon cannot do as the caller would is left to muxbus hook", async (bus) => {
  const relay = await withRelay(bus);
  assert.match(await relay.fire("SessionStart", { source: "clear", session_id: "one" }), /Name: ada/);
  await relay.claim();
  assert.match(await relay.fire("PreToolUse", { ...EDIT, padding: "x".repeat(2 ** 20) }), /bob/);
  assert.match(await relay.fire("PreToolUse", EDIT, { env: { TZ: "Asia/Tokyo" } }), /bob/);
  assert.equal(await relay.fire("PreToolUse", EDIT, { env: { MUXBUS_SKIP: "1" } }), "");
  assert.deepEqual(relay.fallbacks(), [WHOLE, WHOLE, WHOLE, WHOLE]);
  (await doctor(bus)).has("relay", /^ok: the daemon answers/);
  (await doctor(bus, { env: { TZ: "Asia/Tokyo" } })).has("relay", /^warn: .*\$TZ is not the daemon's/);
  relay.fallbacks();
  Deno.writeTextFileSync(relay.script, Deno.readTextFileSync(relay.script).replace("format=", "format=old"));
  assert.match(await relay.fire("PreToolUse", EDIT), /bob/);
  assert.deepEqual(relay.fallbacks(), [WHOLE]);
});

e2e("another spelling of the state directory is the same bus, and doctor says if the relay misses it", async (bus) => {
  const relay = await withRelay(bus);
  await relay.claim();
  const link = join(bus.home, "link");
  Deno.symlinkSync(bus.state, link);
  for (const MUXBUS_HOME of [`${bus.state}/`, link, relative(bus.cwd, bus.state)]) {
    const [env, isRelayed] = [{ MUXBUS_HOME }, MUXBUS_HOME.endsWith("/")];
    assert.match(await relay.fire("PreToolUse", EDIT, { env }), /bob/);
    assert.deepEqual(relay.fallbacks(), isRelayed ? [] : [WHOLE]);
    const named = { ...env, MUXBUS_SOCKET: join(bus.state, "bus.sock") };
    assert.match(await relay.fire("PreToolUse", EDIT, { env: named }), /bob/);
    (await doctor(bus, { env })).has("daemon", /^ok/)
      .has("relay", isRelayed ? /^ok/ : new RegExp(`^warn: .* => set MUXBUS_HOME to ${bus.state}$`));
    relay.fallbacks();
  }
});

e2e("a reply that a FIFO may not hold is printed from its ticket", async (bus) => {
  const relay = await withRelay(bus);
  for (const letter of "日本語") await relay.mention(letter.repeat(480));
  const reply = await relay.fire("PostToolUse", READ);
  assert.ok(new TextEncoder().encode(reply).length > 4096, reply);
  assert.deepEqual([reply.includes("日".repeat(300)), relay.fallbacks()], [true, [REST]]);
});

e2e("a hook with other mounts is left to muxbus hook", async (bus) => {
  const relay = await withRelay(bus);
  const stdin = JSON.stringify({ hook_event_name: "PostToolUse", session_id: "one", ...READ });
  await bus.start(["unshare", "-rm", "sh", "-c", relay.command], { stdin, env: { MUXBUS_ID: "ada" } }).closed;
  assert.deepEqual(relay.fallbacks(), [WHOLE]);
}, { skip: NO_NAMESPACE });

e2e("the guard holds with the script missing or broken, and the line succeeds with no muxbus", async (bus) => {
  const relay = await withRelay(bus);
  await relay.claim();
  assert.match(await relay.fire("PreToolUse", EDIT, { env: { SHELLOPTS: "errexit:nounset:noclobber" } }), /bob/);
  const script = Deno.readTextFileSync(relay.script);
  for (const text of [script.replaceAll("\n", "\r\n"), script.slice(0, script.indexOf("\n}\n")), ""]) {
    Deno.writeTextFileSync(relay.script, text);
    assert.match(await relay.fire("PreToolUse", EDIT), /bob/);
  }
  Deno.removeSync(relay.script);
  assert.match(await relay.fire("PreToolUse", EDIT), /bob/);
  Deno.removeSync(join(bus.bin, "muxbus"));
  assert.equal(await relay.fire("PreToolUse", EDIT), "");
});

e2e(
  "the daemon mends its FIFOs after a killed hook and an emptied cache, and removes them as it stops",
  async (bus) => {
    const relay = await withRelay(bus);
    const first = await relay.fifos();
    const taken = () => [...Deno.readDirSync(`${first}/requests`)].length;
    await until(() => taken() === 0, "the daemon to free the last call's slot");
    const stuck = relay.start("PostToolUse", {}, { stdin: new ReadableStream() });
    await until(() => taken() > 0, "the hook to take a slot");
    stuck.killGroup("SIGKILL");
    await until(async () => await relay.fifos() !== first, "new FIFOs");
    await relay.warmUp();
    await until(() => Deno.remove(join(bus.home, ".cache"), { recursive: true }).then(() => true), "the removal");
    await relay.fifos();
    await relay.warmUp();
    await bus.ok(["serve", "--stop"]);
    assert.deepEqual([...Deno.readDirSync(join(bus.home, ".cache"))], []);
  },
);

e2e("a plugin whose program was busy for a while still reaches the daemon", async (bus) => {
  const relay = await withRelay(bus);
  await bus.ok(["setup", "opencode"]);
  const driver = `import { Muxbus } from ${JSON.stringify(join(bus.home, ".config/opencode/plugins/muxbus.js"))};
    const hooks = await Muxbus({ directory: Deno.cwd() });
    await new Promise((resolve) => queueMicrotask(resolve));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
    await hooks["chat.message"]({ sessionID: "s" }, {});
    await hooks["tool.execute.before"]({ tool: "read", sessionID: "s" }, { args: { filePath: "a.txt" } });`;
  const program = bus.start([Deno.execPath(), "eval", "--no-config", driver], { env: { MUXBUS_ID: "olga" } });
  assert.equal((await program.closed).code, 0, String(program));
  assert.equal(relay.fallbacks().length, 1, "only the start of its session");
});

e2e("a plugin reaches the daemon over the socket, and does without a stopped one", async (bus) => {
  const relay = await withRelay(bus);
  await bus.ok(["setup", "opencode"]);
  await relay.claim();
  const driver = `import { Muxbus } from ${JSON.stringify(join(bus.home, ".config/opencode/plugins/muxbus.js"))};
    const hooks = await Muxbus({ directory: Deno.cwd() });
    await hooks["chat.message"]({ sessionID: "s" }, {});
    await hooks["tool.execute.before"]({ tool: "edit", sessionID: "s" }, { args: { filePath: "a.txt" } })
      .catch((error) => console.log(error.message));`;
  const edit = async () => {
    const program = bus.start([Deno.execPath(), "eval", "--no-config", driver], { env: { MUXBUS_ID: "olga" } });
    assert.match((await program.closed).stdout, /a\.txt.* bob/, String(program));
    return relay.fallbacks().map((line) => line.replace("opencode", "claude"));
  };
  // The first is the start of its session.
  assert.deepEqual(await edit(), [WHOLE]);
  await stopDaemon(bus, false);
  assert.deepEqual(await edit(), [REST, WHOLE, WHOLE]);
});
