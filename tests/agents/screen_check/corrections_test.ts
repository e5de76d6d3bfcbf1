import assert from "node:assert/strict";
import { type Agent, mergeReport } from "../../../src/agents/registry/agent.ts";
import { correctionFor, needsScreenCheck, stateAfterAnswer } from "../../../src/agents/screen_check/corrections.ts";
import { blankMemory } from "../../../src/agents/registry/session_memory.ts";
import type { ScreenReading } from "../../../src/harnesses/screen.ts";

const [DIALOG, BOX, BUSY] = [{ menu: { options: [] } }, { draft: "" }, { draft: "", busy: true }];

function record(agent: string, state: string, hooked = false): Agent {
  return mergeReport(undefined, { id: "ada", agent, state, memory: hooked ? blankMemory() : undefined }, 1, 0);
}

// The agent's state after each look, or after each answer by `approve`.
function statesAfter(agent: Agent, ...steps: (ScreenReading | "approve")[]): string[] {
  return steps.map((step, index) => {
    const correction = step === "approve"
      ? { state: stateAfterAnswer(agent), message: "" }
      : needsScreenCheck(agent, 0) && correctionFor(agent, step, 0);
    if (correction) {
      const memory = agent.memory && { ...agent.memory, ...correction.remember };
      agent = mergeReport(agent, { id: "ada", ...correction, memory }, index + 2, 0);
    }
    return agent.state;
  });
}

Deno.test("a dialog at start is blocked, and the input box after it is idle", () => {
  for (const agent of [record("claude", "unknown"), record("codex", "unknown"), record("codex", "unknown", true)]) {
    assert.deepEqual(statesAfter(agent, {}, DIALOG, {}, BOX), ["unknown", "blocked", "blocked", "idle"]);
    assert.deepEqual(statesAfter(agent, DIALOG, "approve", DIALOG, "approve", BOX).slice(2), [
      "blocked",
      "unknown",
      "idle",
    ]);
  }
  assert.deepEqual(statesAfter(record("codex", "unknown"), BOX, DIALOG, BOX), ["idle", "blocked", "idle"]);
  assert.deepEqual(statesAfter(record("gemini", "unknown"), DIALOG, BOX, BOX), ["blocked", "unknown", "unknown"]);
});

Deno.test("a dialog at start is known by its field, and not by its message", () => {
  const atStart = correctionFor(record("claude", "unknown"), DIALOG, 0)!;
  const blocked = mergeReport(record("claude", "unknown"), { id: "ada", ...atStart }, 2, 0);
  assert.equal(stateAfterAnswer(mergeReport(blocked, { id: "ada", cwd: "/" }, 3, 0)), "unknown");
  assert.equal(stateAfterAnswer(mergeReport(blocked, { id: "ada", message: "may I?" }, 3, 0)), "working");
  const sameWords = { id: "ada", state: "blocked", message: atStart.message };
  assert.equal(stateAfterAnswer(mergeReport(undefined, sameWords, 1, 0)), "working");
});

Deno.test("a state that an agent with no hooks gave itself stands", () => {
  assert.deepEqual(statesAfter(record("claude", "blocked"), BOX), ["blocked"]);
  assert.deepEqual(statesAfter(record("codex", "idle"), DIALOG), ["idle"]);
  assert.deepEqual(statesAfter(record("script", "unknown"), DIALOG), ["unknown"]);
});

Deno.test("a stop that the screen belies is taken back until the screen is at rest", () => {
  const done = record("claude", "done", true);
  assert.deepEqual(statesAfter(done, BOX, BUSY, DIALOG, BOX), ["done", "working", "blocked", "done"]);
  assert.ok(!needsScreenCheck(done, 60_000));
});

Deno.test("once the screen is at rest, no prompt counts as running or queued", () => {
  const agent = { ...record("claude", "working", true), memory: { ...blankMemory(), running: { queued: false } } };
  const { state, remember } = correctionFor(agent, BOX, 0)!;
  assert.deepEqual([state, { ...agent.memory, ...remember }.running], ["idle", undefined]);
});
