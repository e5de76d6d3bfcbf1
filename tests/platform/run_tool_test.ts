import assert from "node:assert/strict";
import { runTool } from "../../src/platform/process/run_tool.ts";

const options = { env: { PATH: "/usr/bin:/bin" }, timeoutMs: 60_000 };

Deno.test("tools that run at once each give their own whole output, with characters that span two reads", async () => {
  await Promise.all(Array.from({ length: 20 }, async (_, n) => {
    const input = `${n}日本`.repeat(n * 2000);
    const result = await runTool("sh", ["-c", `cat; echo ${n} >&2; exit ${n}`], { ...options, input });
    assert.deepEqual(result, { code: n, stdout: input, stderr: `${n}\n` });
  }));
});

Deno.test("a tool may leave its input unread", async () => {
  assert.equal((await runTool("true", [], { ...options, input: "x".repeat(1_000_000) })).code, 0);
});

// In a process of its own, since tests share their memory. With new buffers for each run, it grows by over 60 MB.
Deno.test("running tools leaves no buffers behind", async () => {
  const script = `
    import { runTool } from "${import.meta.resolve("../../src/platform/process/run_tool.ts")}";
    const before = Deno.memoryUsage().rss;
    for (let run = 0; run < 500; run++) await runTool("/bin/echo", ["hello"], { env: {}, timeoutMs: 60000 });
    console.log(String((Deno.memoryUsage().rss - before) / 1e6));
  `;
  const { stdout, stderr } = await runTool(Deno.execPath(), ["eval", script], { ...options, env: Deno.env.toObject() });
  assert.ok(parseFloat(stdout) < 40, `it grew by ${stdout} MB ${stderr}`);
});
