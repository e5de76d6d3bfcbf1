import assert from "node:assert/strict";
import { stepsOfCall } from "../../../src/files/steps_of_call.ts";
import { callOf } from "../../../src/harnesses/copilot/tools.ts";
import { loadShellReader } from "../../hook/handle.ts";

const stepsOf = (tool_name: string, tool_input: unknown) =>
  stepsOfCall(callOf({ tool_name, tool_input }), { cwd: "/project", env: { HOME: "/home/ada" } }, loadShellReader);
const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

Deno.test("apply_patch reaches the hook as an Edit whose input is the patch, and each of its files counts", async () => {
  const input = patch("*** Add File: a.txt", "+x", "*** Update File: /b.txt", "-x", "+y", "*** Delete File: c.txt");
  assert.deepEqual(await stepsOf("Edit", input), [
    { type: "replace", path: "/project/a.txt" },
    { type: "edit", path: "/b.txt" },
    { type: "remove", path: "/project/c.txt" },
  ]);
});

Deno.test("a path that starts with ~ is in the working directory, not the home directory", async () => {
  assert.deepEqual(await stepsOf("Write", { path: "~/a.txt" }), [{ type: "replace", path: "/project/./~/a.txt" }]);
  assert.deepEqual(await stepsOf("Edit", patch("*** Update File: ~/a.txt", "*** Move to: ~/b.txt")), [
    { type: "edit", path: "/project/./~/a.txt" },
    { type: "move", path: "/project/./~/a.txt", to: "/project/./~/b.txt" },
  ]);
});
