import assert from "node:assert/strict";
import { isOneTurn } from "../../../src/harnesses/qwen/flags.ts";

Deno.test("Qwen Code exits after one turn only with -p or a bare prompt", () => {
  const oneTurn = (line: string) =>
    isOneTurn(["node", "--expose-gc", "/lib/cli.js", ...line.split(" ").filter(Boolean)]);
  for (const line of ["-p hi", "--prompt=hi", "-y hi", "-m max hi"]) assert.ok(oneTurn(line), line);
  for (const line of ["", "-m max", "--resume one", "-y -i hi", "--new value"]) assert.ok(!oneTurn(line), line);
});
