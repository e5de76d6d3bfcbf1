import assert from "node:assert/strict";
import { type Agent, mergeReport } from "../../../src/agents/registry/agent.ts";
import { blankMemory } from "../../../src/agents/registry/session_memory.ts";
import { correctionFor } from "../../../src/agents/screen_check/corrections.ts";
import { findHarness } from "../../../src/harnesses/harnesses.ts";
import type { ScreenReading } from "../../../src/harnesses/screen.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import SCREENS from "../../fixtures/failure_screens.json" with { type: "json" };
import { withFiles } from "../../support/files.ts";

const NOW = new Date(2026, 11, 29, 2, 50).getTime();
const AT_3_50 = new Date(2026, 11, 29, 3, 50).getTime();
const [BOX, BUSY] = [{ draft: "" }, { draft: "", busy: true }];

// The screens were captured from the real programs, after a 503 and after a 429.
function reading(name: keyof typeof SCREENS): ScreenReading {
  return findHarness(name.split("-")[0]!)!.readScreen(parseScreen(SCREENS[name]));
}

function working(agent: string, log?: string): Agent {
  const memory = { ...blankMemory(), task: "the task", log };
  return mergeReport(undefined, { id: "ada", agent, state: "working", message: "the task", memory }, 1, NOW);
}

function after(agent: Agent, ...readings: ScreenReading[]): Agent {
  return readings.reduce((agent, reading, index) => {
    const correction = correctionFor(agent, reading, NOW);
    const memory = { ...agent.memory!, ...correction?.remember };
    return correction ? mergeReport(agent, { id: "ada", ...correction, memory }, index + 2, NOW) : agent;
  }, agent);
}

function summary({ state, message, failure }: Agent) {
  return [state, message, failure?.kind, failure?.resetsAt];
}

Deno.test("a retry on the screen is in the message for as long as it lasts, and is no failure", () => {
  const causes = { claude: "503 Overloaded", codex: "Unexpected status 503", gemini: "the model does not answer" };
  for (const [kind, cause] of Object.entries(causes)) {
    const screen = reading(`${kind}-retry` as keyof typeof SCREENS);
    const agent = after(working(kind), screen);
    assert.ok(agent.message!.startsWith(`retrying: ${cause}`), agent.message!);
    assert.deepEqual([agent.state, agent.failure, correctionFor(agent, screen, NOW)], [
      "working",
      undefined,
      undefined,
    ]);
    assert.equal(after(agent, BUSY).message, "the task");
  }
});

Deno.test("a long wait for a limit is a failure, which stays acknowledged", () => {
  const screen = reading("opencode-limit");
  const agent = after(working("opencode"), screen, BUSY);
  const message = "retrying once the limit lifts: The rate limit is exceeded";
  assert.deepEqual(summary(agent), ["working", message, "limit", NOW + 3_597_000]);
  assert.equal(after(mergeReport(agent, { id: "ada", failure: null }, 9, NOW), screen).failure, undefined);
});

Deno.test("a dialog about a usage limit is blocked with that failure", () => {
  const { state, message, failure } = after(working("gemini"), reading("gemini-limit"));
  assert.deepEqual([state, failure?.kind, failure?.resetsAt], ["blocked", "limit", AT_3_50]);
  assert.match(message!, /^awaiting an answer: Usage limit reached/);
});

Deno.test("a failed turn keeps its failure, whatever the screen shows next", () => {
  const failed = mergeReport(working("claude"), { id: "ada", state: "done", failure: { kind: "limit" } }, 2, NOW);
  assert.equal(correctionFor(failed, reading("claude-limit"), NOW), undefined);
  for (const between of [BUSY, { menu: { options: [] } }]) {
    assert.deepEqual(after(failed, between, BOX).failure, failed.failure);
  }
});

Deno.test("Codex's transcript tells why a turn stopped with no event", () => {
  const end = (message: string, codex_error_info: string) => {
    const payload = { type: "task_complete", error: { message, codex_error_info } };
    return `${JSON.stringify({ timestamp: new Date(NOW), type: "event_msg", payload })}\n${"x".repeat(100_000)}\n`;
  };
  const files = {
    limit: end("Upgrade, or try again at 3:50 AM.", "usage_limit_exceeded"),
    error: end('{"error":{"message":"no such model"}}', "other"),
  };
  return withFiles(files, (dir) => {
    assert.deepEqual(
      ["limit", "error", "missing"].map((log) => summary(after(working("codex", `${dir}/${log}`), BOX))),
      [
        ["done", "error: Upgrade, or try again at 3:50 AM.", "limit", AT_3_50],
        ["done", "error: no such model", "error", undefined],
        ["done", "error: the turn stopped with no reply", "error", undefined],
      ],
    );
  });
});

Deno.test("a retry that only the log has is in the message, and a limit once it has lasted two minutes", () => {
  const entry = (status: number, ageMs: number) => {
    const error_message = `${status} {"type":"error","error":{"message":"Slow down"}}`;
    const time = new Date(NOW - ageMs).toISOString();
    const uiEvent = { "event.name": "qwen-code.api_error", "event.timestamp": time, error_message };
    return `${JSON.stringify({ type: "system", systemPayload: { uiEvent } })}\n`;
  };
  return withFiles({}, (dir) => {
    let agent = working("qwen", `${dir}/log`);
    const logged = (line: string) => {
      Deno.writeTextFileSync(`${dir}/log`, line, { append: true });
      return summary(agent = after(agent, BUSY));
    };
    assert.deepEqual(logged(entry(503, 600_000)), ["working", "retrying: 503 Slow down", undefined, undefined]);
    assert.equal(logged(entry(429, 119_000))[2], undefined);
    const waits = ["working", "retrying once the limit lifts: 429 Slow down", "limit", undefined];
    assert.deepEqual(logged(entry(429, 120_000)), waits);
    assert.deepEqual(logged('{"type":"assistant"}\n'), ["working", "the task", undefined, undefined]);
  });
});
