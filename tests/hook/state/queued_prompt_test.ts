import assert from "node:assert/strict";
import type { SessionMemory } from "../../../src/agents/registry/session_memory.ts";
import { CLAUDE } from "../../../src/harnesses/claude/claude.ts";
import { followQueue } from "../../../src/hook/state/queued_prompt.ts";

const NAMES: Record<string, string> = { ask: "UserPromptSubmit", pre: "PreToolUse", post: "PostToolUse", stop: "Stop" };

// What each stop is taken for, among events written as NAME:TURN.
function stops(events: string): string[] {
  let running: SessionMemory["running"];
  return events.split(" ").flatMap((word) => {
    const [name, turn] = word.split(":");
    const next = followQueue(CLAUDE.parse({ hook_event_name: NAMES[name!], prompt_id: turn })!, CLAUDE, running);
    running = next.running;
    return name === "stop" ? [next.agentEvent.type] : [];
  });
}

Deno.test("the stop before a queued prompt's turn is not the end of the work", () => {
  assert.deepEqual(stops("ask:a ask:a stop:a stop:b"), ["busy", "stop"]);
  assert.deepEqual(stops("ask:a ask:a stop:a ask:b stop:b stop:c"), ["busy", "busy", "stop"]);
});

Deno.test("a stop counts when no prompt waits behind it", () => {
  const cases = {
    "read after a tool": "ask:a pre:a ask:a post:a stop:a",
    "typed after Esc": "ask:a ask:b stop:b",
    "typed after a refused dialog": "ask:a pre:a ask:a stop:b",
    "announced just after the stop": "ask:a stop:a ask:a stop:b",
    "from a release with no turn ids": "ask ask stop",
  };
  for (const [name, events] of Object.entries(cases)) assert.ok(!stops(events).includes("busy"), name);
});
