import assert from "node:assert/strict";
import { e2e, type Sandbox } from "../support/e2e.ts";

const job = (script: string) => ["run", "--job", "nightly", "--", "sh", "-c", script];
const held = async (bus: Sandbox) =>
  ((await bus.json(["thread", "status", "--json"])) ?? []).map((hold: { Resource: string }) => hold.Resource).sort();

e2e("two runs of a job are two holders, and SIGTERM ends one and releases only its own", async (bus) => {
  await bus.ok(["thread", "claim", "gpu", "--as", "nightly"]);
  const first = bus.spawn(job("muxbus thread claim db && echo holding && exec sleep 600"));
  await first.waitFor("holding");
  const second = await bus.run(job("muxbus thread claim db"));
  assert.equal(second.code, 1);
  assert.match(second.stderr, /db is held by nightly \(\d{8}-\d{6}-\w+\)/);
  assert.deepEqual(await held(bus), ["db", "gpu"]);
  first.kill("SIGTERM");
  assert.equal((await first.closed).code, 143);
  assert.deepEqual(await held(bus), ["gpu"]);
});

e2e("a run exits as its command does, and releases after success and failure", async (bus) => {
  for (const status of [0, 7]) {
    const { code, stderr } = await bus.run(job(`muxbus thread claim db; exit ${status}`));
    assert.equal(code, status);
    assert.match(stderr, /released db/);
    assert.deepEqual(await held(bus), []);
  }
  assert.deepEqual([...Deno.readDirSync(`${bus.state}/runs`)], []);
});

e2e("the command gets stdin, signals and the run's identity in place of the caller's", async (bus) => {
  const script = "trap 'exit 9' INT; muxbus thread post -; echo $MUXBUS_RUN_ID ready; while :; do sleep 0.1; done";
  const run = bus.spawn(job(script), { stdin: "from stdin", env: { MUXBUS_ID: "ada" } });
  await run.waitFor("ready");
  run.kill("SIGINT");
  assert.equal((await run.closed).code, 9);
  const [{ By, Body }] = await bus.json(["thread", "log", "--json"]);
  const RunID = /(\S+) ready/.exec(run.stdout)![1];
  assert.deepEqual([By, Body], [{ Name: "nightly", JobID: "nightly", RunID, PID: "" }, "from stdin"]);
});
