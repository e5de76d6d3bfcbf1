import assert from "node:assert/strict";
import { runTool } from "../../src/platform/process/run_tool.ts";
import { withDeadline } from "../../src/platform/timers.ts";

Deno.test("a deadline cancels its work by signal, and a program that runs under it is killed", async () => {
  let running;
  const work = (signal: AbortSignal) =>
    running = runTool("sleep", ["600"], { env: Deno.env.toObject(), timeoutMs: 600_000, signal });
  await assert.rejects(withDeadline(work, 20, () => new Error("too late")), /too late/);
  await assert.rejects(running!, /too late/);
});
