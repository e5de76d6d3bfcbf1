import assert from "node:assert/strict";
import { join } from "node:path";
import { readAsset } from "../../../src/setup/assets.ts";
import { pluginWithRelay } from "../../../src/setup/relay_files.ts";
import { withFiles } from "../../support/files.ts";
import { writeExecutable } from "../../support/target.ts";

// Fires events as pi does, in a process of its own, where `muxbus` is `script`. Returns what each handler returned.
function drive(script: string | undefined, events: object[]) {
  const driver = `import extension from "./extension.js";
    const handlers = {};
    extension({ on: (name, handler) => handlers[name] = handler });
    const ctx = { cwd: "/project", sessionManager: { getSessionId: () => "s" } };
    const results = [];
    for (const event of ${JSON.stringify(events)}) results.push(await handlers[event.type](event, ctx));
    console.log(JSON.stringify(results));`;
  const files = {
    "extension.js": pluginWithRelay("pi", readAsset("harnesses/pi/assets/extension.js")),
    "driver.js": driver,
  };
  return withFiles(files, async (dir) => {
    if (script) await writeExecutable(join(dir, "muxbus"), `#!/bin/sh\n${script}`);
    const { stdout, stderr, success } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--no-config", "driver.js"],
      cwd: dir,
      clearEnv: true,
      env: { PATH: dir, HOME: dir },
    }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    return JSON.parse(new TextDecoder().decode(stdout));
  });
}

const text = (text: string) => ({ type: "text", text });
const CALL = { type: "tool_call", toolName: "edit", toolCallId: "1", input: { path: "a" } };
const RESULT = { ...CALL, type: "tool_result", content: [text("output")] };

Deno.test("the extension stops no tool if muxbus is gone, fails or prints no JSON", async () => {
  for (const script of [undefined, "exit 2", "echo nonsense"]) {
    assert.deepEqual(await drive(script, [CALL, RESULT]), [null, null], script);
  }
});

Deno.test("news that comes with a script's own call waits for a result that the model sees", async () => {
  const onlyFirst = `[ -e told ] || echo '{"context":"news"}'; : >told`;
  assert.deepEqual(await drive(onlyFirst, [{ ...RESULT, parentToolCallId: "0" }, RESULT, RESULT]), [
    null,
    { content: [text("output"), text("news")] },
    null,
  ]);
});
