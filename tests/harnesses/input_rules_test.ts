import assert from "node:assert/strict";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { inputRulesOf, isCommand } from "../../src/harnesses/input_rules.ts";

Deno.test("Enter after a slash command waits for Gemini CLI, and for a program that may be Gemini CLI", () => {
  assert.equal(inputRulesOf(findHarness("gemini")).commandPauseMs, 300);
  assert.equal(inputRulesOf(undefined).commandPauseMs, 300);
  assert.equal(inputRulesOf(findHarness("claude")).commandPauseMs, 0);
});

Deno.test("a slash command or the program's exit word is a command, and a path or a sentence is not", () => {
  for (const text of ["/exit", " /model haiku", "quit\n", ":q"]) assert.ok(isCommand(text, undefined), text);
  for (const text of ["/etc/hosts is wrong", "exit early", ""]) assert.ok(!isCommand(text, undefined), text);
  const other = { ...findHarness("codex")!, input: { exitWords: ["bye"] } };
  assert.ok(isCommand("bye", other) && !isCommand("quit", other));
});
