import assert from "node:assert/strict";
import { MAX_PAYLOAD } from "../../src/cli/run_hook.ts";
import { FORMAT_VERSION, HEAD_KEY } from "../../src/store/access.ts";
import { encodeValue } from "../../src/store/encoding.ts";
import { hook, payload, recordOf, replyOf, roster } from "../hook/program_driver.ts";
import { recording } from "../hook/rig.ts";
import { e2e, TARGET } from "../support/e2e.ts";

const ADA = { MUXBUS_ID: "ada" };
const STOP = payload("Stop", "one");

e2e("the start of a recording gives the same states through the binary", async (bus) => {
  for (const [state, input] of recording("claude").slice(0, 8)) {
    replyOf(await bus.run(["hook", "--agent", "claude"], { env: ADA, stdin: JSON.stringify(input) }));
    assert.equal((await recordOf(bus)).state, state);
  }
});

e2e("the hook takes herdlet's ids, flags and messages", async (bus) => {
  const call = async (args: string[], stdin: string, env = {}) =>
    replyOf(await bus.run(["hook", ...args], { stdin, env }));
  const env = { HERDLET_ID: "ada" };
  await call([], payload("UserPromptSubmit", "s".repeat(300), { prompt: ` a\n\t${"b".repeat(200)}`, cwd: "/x" }), env);
  const { message, session, cwd, agent } = await recordOf(bus);
  assert.deepEqual([message, session, cwd, agent], [`a ${"b".repeat(118)}`, "s".repeat(200), "/x", "claude"]);
  await call(["--event", "Notification"], '{"message":"may I?"}', env);
  assert.partialDeepStrictEqual(await recordOf(bus), { state: "blocked", message: "may I?", cwd: bus.cwd });
  await call(["--event", "SessionEnd"], '{"cwd":"/y"}', env);
  assert.partialDeepStrictEqual(await recordOf(bus), { state: "ended", message: "may I?", cwd: bus.cwd });
  await Promise.all([
    call(["--id", "flag", "--agent", "codex", "--event", "Stop"], "not JSON", env),
    call([], payload("Stop", "0123456789")),
    call([], payload("Stop", "pane"), { TMUX_PANE: "%7" }),
    call(["--event", "Stop"], "{}"),
    call(["--id", "unknown"], payload("NoSuchEvent", "x")),
    call(["--id", "skipped"], STOP, { HERDLET_SKIP: "1" }),
  ]);
  assert.deepEqual((await roster(bus)).filter((line) => !line.startsWith("ada")), [
    "%7 done pane %7",
    "01234567 done 0123456789 -",
    "flag done null -",
  ]);
});

e2e("bad flags and bad input are passed over in silence, and a BOM does no harm", async (bus) => {
  const flags = [["--nope"], ["extra", "words"], ["--agent"], ["--agent", "nobody"], ["--id", "x".repeat(600)]];
  const inputs = ["", "{", "null", "[1]", '"Stop"', '{"hook_event_name":7}', new Uint8Array([0xff, 0xfe, 0])];
  const results = await Promise.all([
    ...flags.map((args) => bus.run(["hook", ...args], { env: ADA, stdin: STOP })),
    ...inputs.map((stdin) => bus.run(["hook", "--id", "junk"], { stdin })),
    bus.run(["hook", "--id", "bom"], { stdin: `\ufeff${STOP}\r\n` }),
  ]);
  for (const result of results) assert.equal(replyOf(result), undefined);
  assert.deepEqual(await roster(bus), ["ada done one -", "bom done one -"]);
});

e2e("a payload of 64 MiB counts, and one byte more is ignored", async (bus) => {
  const room = MAX_PAYLOAD - payload("PostToolUse", "one", { tool_response: "" }).length;
  for (const [id, extra] of [["under", 0], ["over", 1]] as const) {
    const stdin = payload("PostToolUse", "one", { tool_response: "x".repeat(room + extra) });
    assert.equal(replyOf(await bus.run(["hook", "--id", id], { stdin })), undefined);
  }
  assert.deepEqual(await roster(bus), ["under working one -"]);
});

e2e(
  "the hook ends though stdin stays open or a stopped writer has the store, and still denies an edit",
  async (bus) => {
    await bus.ok(["thread", "claim", "path:a.txt", "--as", "bob", "--ttl", "5m"]);
    const script = `const file = Deno.openSync(Deno.args[0], { write: true });
    file.lockSync(true); console.log("held"); Deno.kill(Deno.pid, "SIGSTOP");`;
    await bus.start([Deno.execPath(), "eval", script, `${bus.state}/store.lock`]).waitFor("held");
    const [open, stop, edit] = await Promise.all([
      bus.run(["hook"], { env: ADA, stdin: new ReadableStream() }),
      hook(bus, "ada", "Stop"),
      hook(bus, "ada", "PreToolUse", { tool_name: "Write", tool_input: { file_path: `${bus.cwd}/a.txt` } }),
    ]);
    assert.deepEqual([replyOf(open), stop, edit.hookSpecificOutput.permissionDecision], [undefined, undefined, "deny"]);
  },
);

e2e("a damaged or newer store is left as it is, in silence", async (bus) => {
  const [damaged, newer] = [`${bus.root}/damaged`, `${bus.root}/newer`];
  for (const dir of [damaged, newer]) await Deno.mkdir(dir);
  await Deno.writeTextFile(`${damaged}/store.db`, "not a database\n".repeat(500));
  const kv = await Deno.openKv(`${newer}/store.db`);
  await kv.set(HEAD_KEY, encodeValue({ format: FORMAT_VERSION + 1 }));
  kv.close();
  for (const dir of [damaged, newer]) {
    const before = await Deno.readFile(`${dir}/store.db`);
    assert.equal(await hook(bus, "ada", "SessionStart", {}, { MUXBUS_HOME: dir }), undefined);
    assert.deepEqual(await Deno.readFile(`${dir}/store.db`), before);
  }
});

// Root may write anywhere, until it gives that up.
const UNPRIVILEGED = Deno.uid() === 0 ? "setpriv --bounding-set=-dac_override" : "";
const modesBind = new Deno.Command("sh", { args: ["-c", `${UNPRIVILEGED} true`] }).outputSync().success;

e2e("a read-only store or home gives silence", async (bus) => {
  await bus.ok(["thread", "post", "--as", "bob", "hello"]);
  const call = `${UNPRIVILEGED} muxbus hook --id ada --event SessionStart`;
  await bus.sh(`chmod -R a-w "$MUXBUS_HOME" "$HOME"`);
  const results = await Promise.all([bus.sh(call), bus.sh(call, { env: { MUXBUS_HOME: undefined } })]);
  await bus.sh(`chmod -R u+w "$MUXBUS_HOME" "$HOME"`);
  assert.deepEqual(results.map(replyOf), [undefined, undefined]);
  assert.deepEqual(await roster(bus), []);
}, { skip: !modesBind && "root cannot give up its right to write here" });

// From source, each start takes so long that 50 on two cores would outlast the time that a hook allows itself.
const CROWD = TARGET === "source" ? 12 : 50;

e2e(`of ${CROWD} hooks at once, none is lost`, async (bus) => {
  const ids = Array.from({ length: CROWD }, (_, index) => `agent${index}`);
  // From files: this process writes no pipe until it has started them all, and the first would give up on its input.
  for (const id of ids) Deno.writeTextFileSync(`${bus.cwd}/${id}`, payload("UserPromptSubmit", id));
  const script = 'for id in agent*; do MUXBUS_ID="$id" MUXBUS_DEBUG=1 muxbus hook < "$id" & done; wait';
  assert.equal((await bus.sh(script)).stderr, "");
  assert.deepEqual(await roster(bus), ids.map((id) => `${id} working ${id} -`).sort());
});
