import assert from "node:assert/strict";
import { findHarness, showsAs } from "../../src/harnesses/harnesses.ts";
import { lastingFlags } from "../../src/harnesses/start_flags.ts";

const PI = findHarness("pi")!;

Deno.test("a command shows a coding agent only by a whole word", () => {
  for (const command of ["pi", "@earendil-works/pi-coding-agent/dist/cli.js"]) assert.ok(showsAs(PI, command), command);
  for (const command of ["pip", "copilot", "api-server"]) assert.ok(!showsAs(PI, command), command);
});

Deno.test("a flag with one dash and several letters is not taken apart", () => {
  assert.deepEqual(lastingFlags(PI.flags, ["-nt", "-n", "name", "-xt", "bash", "hello"]), ["-nt", "-xt", "bash"]);
});
