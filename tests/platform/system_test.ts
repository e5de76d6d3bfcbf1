import assert from "node:assert/strict";
import { CONFIG } from "../../scripts/lib/project.ts";
import { parseEnvironment, setting } from "../../src/platform/env.ts";
import { FileLock } from "../../src/platform/file_lock.ts";
import { probeProcess, processRef } from "../../src/platform/process/processes.ts";
import { runTool } from "../../src/platform/process/run_tool.ts";
import { after, sleep } from "../../src/platform/timers.ts";
import { withFiles } from "../support/files.ts";

const env = { PATH: "/usr/bin:/bin" };

Deno.test("a MUXBUS variable wins over its counterpart unless it is blank", () => {
  assert.equal(setting({ MUXBUS_THREAD: "a", BERMUDA_THREAD: "b" }, "THREAD", "BERMUDA"), "a");
  assert.equal(setting({ MUXBUS_THREAD: " ", BERMUDA_THREAD: "b\r" }, "THREAD", "BERMUDA"), "b");
});

Deno.test("variables that are not UTF-8 are left out, and the others kept", () => {
  const bytes = Uint8Array.from("A=b=c\0BAD=\xff\0\xff=x\0EMPTY=\0junk\0E=\xc3\xa9\0", (char) => char.charCodeAt(0));
  assert.deepEqual(parseEnvironment(bytes), { A: "b=c", EMPTY: "", E: "é" });
});

Deno.test("a relative path in a removed working directory is refused in plain words", () =>
  withFiles({ "gone/file": "" }, async (dir) => {
    // In a process of its own, since tests that run in parallel share one working directory.
    const script = `
      import { absolutePath } from ${JSON.stringify(import.meta.resolve("../../src/platform/files.ts"))};
      import { ownDirectory } from ${JSON.stringify(import.meta.resolve("../../src/platform/process/own.ts"))};
      Deno.chdir(Deno.args[0]);
      Deno.removeSync(Deno.args[0], { recursive: true });
      console.log(absolutePath("/state", ownDirectory()));
      try { absolutePath("state", ownDirectory()); } catch (error) { console.log(error.code); }`;
    const args = ["eval", "--config", CONFIG, script, `${dir}/gone`];
    const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
    assert.equal(new TextDecoder().decode(stdout), "/state\nno_directory\n");
  }));

Deno.test("a file lock has one holder, and a request that gave up does not keep it", () =>
  withFiles({}, async (dir) => {
    const [a, b] = [new FileLock(`${dir}/lock`), new FileLock(`${dir}/lock`)];
    const release = (await a.acquire(Infinity))!;
    assert.equal(await a.acquire(20), undefined);
    assert.equal(await b.acquire(20), undefined);
    release();
    for (const lock of [b, a]) (await lock.acquire(30_000))!();
    a.close();
    b.close();
  }));

Deno.test("a process is dead only when that is proved", async () => {
  const child = new Deno.Command("sleep", { args: ["60"] }).spawn();
  const ref = processRef(child.pid, {})!;
  const before = [probeProcess(ref, {}), probeProcess({ ...ref, started: "earlier" }, {})];
  child.kill();
  await child.status;
  assert.deepEqual(before, ["alive", "dead"]);
  assert.equal(probeProcess(ref, {}), "dead");
  assert.equal(probeProcess(ref, { MUXBUS_HOST: "elsewhere" }), "unknown");
});

Deno.test("a tool gets its input and only its own environment", async () => {
  const result = await runTool("sh", ["-c", 'cat; echo "[$HOME]" >&2; exit 3'], { env, timeoutMs: 30_000, input: "é" });
  assert.deepEqual(result, { code: 3, stdout: "é", stderr: "[]\n" });
});

Deno.test("a missing tool and a hanging one are told apart", async () => {
  await assert.rejects(runTool("/no/such/tool", [], { env, timeoutMs: 30_000 }), { code: "tool_missing" });
  await assert.rejects(runTool("sleep", ["60"], { env, timeoutMs: 20 }), { code: "tool_timeout" });
});

Deno.test("a timer too long for setTimeout does not fire at once", async () => {
  let fired = false;
  const cancel = after(2 ** 32, () => fired = true);
  await sleep(5);
  cancel();
  assert.equal(fired, false);
});
