import assert from "node:assert/strict";
import { withFiles } from "../support/files.ts";
import { withStore } from "../support/store.ts";
import { inProcess } from "./rig.ts";

type Payload = Record<string, unknown>;

const hook = (name: string, fields: Payload = {}) => ({ hook_event_name: name, session_id: "s", cwd: "/p", ...fields });
const bus = (type: string, fields: Payload = {}) => ({
  hook: "event",
  cwd: "/p",
  event: { type, properties: { sessionID: "s", ...fields } },
});
const PROMPTS: Record<string, Payload> = {
  claude: hook("UserPromptSubmit", { prompt: "the task" }),
  codex: hook("UserPromptSubmit", { prompt: "the task" }),
  gemini: hook("BeforeAgent", { prompt: "the task" }),
  opencode: { hook: "chat.message", input: { sessionID: "s" }, output: { parts: [{ text: "the task" }] } },
};

/** The state, failure and message after a prompt and then `payloads`. */
function after(kind: string, ...payloads: Payload[]): Promise<string> {
  return withStore(async (store, world) => {
    const ada = inProcess(store, world, kind);
    for (const payload of [PROMPTS[kind]!, ...payloads]) await ada.feed(payload);
    const { state, failure, message } = await ada.record();
    return `${state} ${failure?.kind ?? "-"}${failure?.resetsAt ? "@" : ""} ${message}`;
  });
}

Deno.test("an event tells an error from a limit, and the next turn clears either", async () => {
  const stopFailure = (error: string, text: string) => hook("StopFailure", { error, last_assistant_message: text });
  const apiError = (statusCode: number) => bus("session.error", { error: { data: { message: "no", statusCode } } });
  const cases: [string, Payload[], string][] = [
    ["claude", [stopFailure("unknown", "400")], "done error error: 400"],
    ["claude", [stopFailure("rate_limit", "resets 3am")], "done limit@ error: resets 3am"],
    [
      "gemini",
      [hook("AfterAgent", { prompt_response: "[no response text]" })],
      "done error error: the turn ended with no reply",
    ],
    ["opencode", [apiError(400), bus("session.idle"), bus("session.idle")], "done error error: no"],
    ["opencode", [apiError(429), bus("session.idle")], "done limit error: no"],
    ["opencode", [bus("session.error", { error: { name: "MessageAbortedError" } })], "idle - interrupted"],
    ["codex", [hook("Interrupt")], "idle - interrupted"],
  ];
  for (const [kind, payloads, expected] of cases) {
    assert.equal(await after(kind, ...payloads), expected);
    assert.equal(await after(kind, ...payloads, PROMPTS[kind]!), "working - the task");
  }
});

Deno.test("a retry is in the message until the agent gets on, and only a long wait for a limit is a failure", async () => {
  const retry = (message: string, waitMs: number) =>
    bus("session.status", { status: { type: "retry", message, next: Date.now() + waitMs } });
  const long = retry("Rate limit", 3_600_000);
  assert.equal(await after("opencode", retry("Rate limit", 5000)), "working - retrying: Rate limit");
  assert.equal(await after("opencode", retry("Overloaded", 3_600_000)), "working - retrying: Overloaded");
  assert.equal(await after("opencode", long), "working limit@ retrying once the limit lifts: Rate limit");
  assert.equal(
    await after("opencode", long, bus("session.status", { status: { type: "busy" } })),
    "working - the task",
  );
});

Deno.test("a blocked agent's message says what it wants", async () => {
  const request = (tool_name: string, tool_input: Payload) => hook("PermissionRequest", { tool_name, tool_input });
  const dialog = (details: Payload) => hook("Notification", { notification_type: "ToolPermission", details });
  const reminder = hook("Notification", { notification_type: "permission_prompt", message: "Claude needs you" });
  const questions = [{ question: "Which?" }];
  const cases: [string, Payload[], string][] = [
    ["claude", [request("Bash", { command: "rm -r\n  old" }), reminder], "approval: rm -r old"],
    ["claude", [request("Edit", { file_path: "/p/src/a.ts" })], "approval: edit src/a.ts"],
    ["claude", [request("WebFetch", { url: "https://example.com" })], "approval: WebFetch https://example.com"],
    ["claude", [request("AskUserQuestion", { questions })], "an answer: Which?"],
    ["codex", [request("apply_patch", { command: "*** Delete File: /q/a" })], "approval: delete /q/a"],
    ["gemini", [dialog({ type: "exec", command: "ls" })], "approval: ls"],
    ["gemini", [dialog({ type: "edit", filePath: "/p/a" })], "approval: edit a"],
    ["gemini", [hook("BeforeTool", { tool_input: { questions } }), dialog({ type: "ask_user" })], "an answer: Which?"],
    ["opencode", [bus("permission.asked", { permission: "bash", metadata: { command: "ls" } })], "approval: ls"],
    ["opencode", [bus("permission.asked", { permission: "read", patterns: [".env"] })], "approval: read .env"],
    ["opencode", [bus("question.asked", { questions })], "an answer: Which?"],
  ];
  for (const [kind, payloads, wanted] of cases) {
    assert.equal(await after(kind, ...payloads), `blocked - awaiting ${wanted}`);
  }
});

Deno.test("an exit in mid-turn is a failure if the transcript says so, or the program ran for that turn alone", async () => {
  const error = {
    type: "assistant",
    isApiErrorMessage: true,
    error: "rate_limit",
    message: { content: [{ text: "429" }] },
  };
  const files = {
    failed: `${JSON.stringify(error)}\n{"type":"last-prompt"}\n`,
    left: `${JSON.stringify(error)}\n{"type":"user"}\n`,
  };
  await withFiles(files, async (dir) => {
    const end = (log: string) => hook("SessionEnd", { transcript_path: `${dir}/${log}` });
    assert.equal(await after("claude", end("failed")), "ended limit error: 429");
    assert.equal(await after("claude", end("left")), "ended - the task");
  });
  const oneTurn = hook("BeforeAgent", { prompt: "<hook_context>a primer</hook_context>\n\nthe job" });
  assert.equal(await after("gemini", oneTurn), "working - the job");
  assert.equal(await after("gemini", oneTurn, hook("SessionEnd")), "ended error error: it exited with no reply");
  assert.equal(await after("gemini", hook("SessionEnd")), "ended - the task");
});

Deno.test("Claude Code has failed if it ends in mid-turn and nobody asked it to", async () => {
  const end = (reason: string) => hook("SessionEnd", { reason });
  assert.equal(await after("claude", end("other")), "ended error error: it exited with no reply");
  assert.equal(await after("claude", end("prompt_input_exit")), "ended - the task");
  assert.equal(await after("claude", hook("Stop"), end("other")), "ended - null");
});
