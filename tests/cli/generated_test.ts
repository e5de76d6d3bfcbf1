import assert from "node:assert/strict";
import { join } from "node:path";
import { generatedFiles } from "../../scripts/generate.ts";
import { ROOT } from "../../scripts/lib/project.ts";

Deno.test("the completion scripts and the command reference match the definitions", async () => {
  for (const [path, text] of await generatedFiles()) {
    const stored = await Deno.readTextFile(join(ROOT, path)).catch(() => undefined);
    assert.ok(stored === text, `${path} is stale; run \`deno task generate\` and commit the result`);
  }
});
