import assert from "node:assert/strict";
import { mergeReport } from "../../../src/agents/registry/agent.ts";
import { correctionFor } from "../../../src/agents/screen_check/corrections.ts";

Deno.test("a screen that is not busy yet does not end opencode's turn", () => {
  const working = (agent: string) => mergeReport(undefined, { id: "ada", agent, state: "working" }, 1, 0);
  assert.equal(correctionFor(working("opencode"), { draft: "" }), undefined);
  assert.equal(correctionFor(working("claude"), { draft: "" })?.state, "idle");
});
