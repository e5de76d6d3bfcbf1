import assert from "node:assert/strict";
import { FLAGS, isOneTurn } from "../../../src/harnesses/qwen/flags.ts";
import { lastingFlags } from "../../../src/harnesses/start_flags.ts";

Deno.test("Qwen Code exits after one turn only with -p or a bare prompt", () => {
  const oneTurn = (line: string) =>
    isOneTurn(["node", "--expose-gc", "/lib/cli.js", ...line.split(" ").filter(Boolean)]);
  for (const line of ["-p hi", "--prompt=hi", "-y hi", "-m max hi"]) assert.ok(oneTurn(line), line);
  for (const line of ["", "-m max", "--resume one", "-y -i hi", "--new value"]) assert.ok(!oneTurn(line), line);
});

Deno.test("Qwen Code's lists keep all their values, and its switches take no prompt for one", () => {
  const list = ["--disabled-slash-commands", "auth", "mcp"];
  assert.deepEqual(lastingFlags(FLAGS, list), list);
  assert.ok(!isOneTurn(["node", "/lib/cli.js", ...list]));
  for (
    const name of "chat-recording openai-logging restore-ask-user-question telemetry telemetry-log-prompts".split(" ")
  ) {
    assert.deepEqual(lastingFlags(FLAGS, [`--${name}`, "hi"]), [`--${name}`]);
    assert.ok(isOneTurn(["node", "/lib/cli.js", `--${name}`, "hi"]), name);
  }
});
