import assert from "node:assert/strict";
import { isStarting } from "../../../src/agents/control/starting.ts";
import type { PaneView } from "../../../src/panes/typing/pane_view.ts";

/** Whether the agent counts as starting after 10, 60 and 180 seconds with no report. */
function startingAt(agent: string, state: string, reading: PaneView["reading"], wasUnknown?: boolean) {
  const paneView = { info: { command: agent }, keyboard: { found: true }, atShell: false, state, reading } as PaneView;
  return [10, 60, 180].map((seconds) => isStarting({ agent, silentMs: seconds * 1000, wasUnknown }, paneView));
}

Deno.test("an agent that has neither reported nor drawn its box gets longer to start", () => {
  assert.deepEqual(startingAt("opencode", "unknown", {}), [true, true, false]);
  assert.deepEqual(startingAt("opencode", "idle", {}), [true, false, false]);
  assert.deepEqual(startingAt("gemini", "unknown", { draft: "" }), [true, false, false]);
  assert.deepEqual(startingAt("opencode", "unknown", { draft: "" }), [false, false, false]);
  assert.deepEqual(startingAt("opencode", "unknown", { view: "the diff viewer" }), [false, false, false]);
});

Deno.test("a report that comes before the input box does not cut the wait for a slow start short", () => {
  assert.deepEqual(startingAt("opencode", "idle", {}, true), [true, true, false]);
  assert.deepEqual(startingAt("opencode", "idle", { draft: "" }, true), [false, false, false]);
});
