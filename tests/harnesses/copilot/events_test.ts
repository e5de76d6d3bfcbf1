import assert from "node:assert/strict";
import { COPILOT } from "../../../src/harnesses/copilot/copilot.ts";
import { withFiles } from "../../support/files.ts";

const LOG = "session-state/s/events.jsonl";
const lines = (...entries: object[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
const PROMPT = { type: "user.message", data: { content: "go" } };

function completed(COPILOT_HOME: string, payload: object) {
  const event = COPILOT.parse({ session_id: "s", ...payload })!;
  return COPILOT.complete!(event, { env: { COPILOT_HOME }, commandLine: () => [] });
}

Deno.test("a stop waits for the log, which is written late", () =>
  withFiles({ [LOG]: lines(PROMPT) }, async (dir) => {
    const timestamp = "2026-01-02T03:04:05.000Z";
    const stop = completed(dir, { hook_event_name: "Stop", timestamp });
    const late = lines({ type: "assistant.message", data: { content: "Late." } }, { type: "hook.start", timestamp });
    Deno.writeTextFileSync(`${dir}/${LOG}`, late, { append: true });
    assert.partialDeepStrictEqual((await stop).agentEvent, { answer: "Late." });
  }));

Deno.test("the answer is the agent's own last message, never a subagent's or that of an earlier turn", async () => {
  const own = { type: "assistant.message", data: { content: "Mine." } };
  const helper = { type: "assistant.message", data: { content: "Theirs." }, agentId: "a" };
  for (const [log, answer] of [[lines(PROMPT, own, helper), "Mine."], [lines(own, PROMPT), undefined]]) {
    await withFiles({ [LOG]: log! }, async (dir) => {
      const { agentEvent } = await completed(dir, { hook_event_name: "Stop" });
      assert.deepEqual(agentEvent, { type: "stop", message: "", answer, canContinue: true });
    });
  }
});

Deno.test("SessionEnd is a new start after /clear, and else an exit that names the last failure", async () => {
  const limit = { type: "session.error", data: { errorType: "rate_limit", message: "429 Too many" } };
  const endAfter = (command: string, reason?: string) => {
    const history = JSON.stringify({ commandHistory: [command, "/clear"] });
    const files = { [LOG]: lines(PROMPT, limit), "command-history-state.json": history };
    return withFiles(
      files,
      async (dir) => (await completed(dir, { hook_event_name: "SessionEnd", reason })).agentEvent,
    );
  };
  assert.equal((await endAfter("/clear")).type, "start");
  assert.equal((await endAfter("/clear", "error")).type, "end");
  assert.partialDeepStrictEqual(await endAfter("/exit"), {
    type: "end",
    lastTurn: { message: "error: 429 Too many", failure: { kind: "limit" } },
  });
});

Deno.test("any hyphen of an MCP tool's name may end its server's", () => {
  assert.ok(COPILOT.toolNames({ tool_name: "web-browser-open_page" }).includes("mcp__web-browser__open_page"));
  assert.deepEqual(COPILOT.toolNames({ tool_name: "read_bash" }), ["read_bash"]);
});
