import assert from "node:assert/strict";
import * as variables from "../../src/harnesses/variables.ts";

Deno.test("the pid and session variables keep their order of precedence, which stored holders rely on", () => {
  assert.deepEqual(variables.PID_VARIABLES_BEFORE_PANE, ["CLAUDE_PID"]);
  assert.deepEqual(variables.PID_VARIABLES_AFTER_PANE, [
    "OPENCODE_PID",
    "COPILOT_LOADER_PID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "PI_SESSION_ID",
    "QWEN_CODE_SESSION_ID",
  ]);
  assert.deepEqual(variables.NEAREST_PROGRAM_MARKS, ["GEMINI_CLI"]);
  assert.deepEqual(variables.AGENT_SESSION_VARIABLES, [
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
    "PI_SESSION_ID",
    "QWEN_CODE_SESSION_ID",
  ]);
});

Deno.test("a variable that only configures a coding agent does not identify one", () => {
  for (const name of ["CLAUDECODE", "CLAUDE_PID", "CODEX_SESSION_ID", "GEMINI_CLI", "OPENCODE", "OPENCODE_PID"]) {
    assert.ok(variables.identifiesAgent(name) && variables.belongsToAgent(name), name);
  }
  assert.ok(!variables.identifiesAgent("CLAUDE_CONFIG_DIR") && variables.belongsToAgent("CLAUDE_CONFIG_DIR"));
  assert.ok(!variables.belongsToAgent("GEMINI_CLI_HOME"));
});
