import assert from "node:assert/strict";
import { runPlugin } from "../run_plugin.ts";

// Fires events as pi does, in a process of its own, where `muxbus` is `script`. Returns what each handler returned.
async function drive(script: string | undefined, events: object[]) {
  const driver = `import extension from "./plugin.js";
    const handlers = {};
    extension({ on: (name, handler) => handlers[name] = handler });
    const ctx = { cwd: "/project", sessionManager: { getSessionId: () => "s" } };
    const results = [];
    for (const event of ${JSON.stringify(events)}) results.push(await handlers[event.type](event, ctx));
    console.log(JSON.stringify(results));`;
  return (await runPlugin("pi", "extension.js", { driver, script })).printed;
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
