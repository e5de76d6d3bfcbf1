import assert from "node:assert/strict";
import { correctionFor } from "../../../src/agents/screen_check/corrections.ts";
import { withStore } from "../../support/store.ts";
import { inProcess } from "../rig.ts";

type Row = [state: string, payload: Record<string, unknown>];

const AT_REST = { draft: "" };
const event = (hook_event_name: string, fields = {}) => ({ hook_event_name, session_id: "one", ...fields });
const from = (agent_id: string, name: string, fields = {}) => event(name, { agent_id, ...fields });
const PROMPT: Row = ["working", event("UserPromptSubmit", { prompt: "the task", prompt_id: "a" })];

const launch = (agentId: string): Row => [
  "working",
  event("PostToolUse", { prompt_id: "a", tool_response: { status: "async_launched", agentId } }),
];
const stop = (...tasks: string[]) =>
  event("Stop", { prompt_id: "a", background_tasks: tasks.map((id) => ({ id, type: id.replace(/\d/, "") })) });
const result = (id: string): Row => [
  "working",
  event("UserPromptSubmit", { prompt_id: "a", prompt: `<task-notification>\n<task-id>${id}</task-id>\n` }),
];

const bus = (type: string, sessionID: string, more = {}) => ({
  hook: "event",
  event: { type, properties: { sessionID, ...more } },
});
const chat = (text: string): Row => [
  "working",
  { hook: "chat.message", input: { sessionID: "one" }, output: { parts: [{ text }] } },
];
const CHILD: Row = ["working", bus("session.created", "kid", { info: { parentID: "one" } })];
const SPAWN: Row = ["working", event("PreToolUse", { tool_name: "collaborationspawn_agent" })];

const STORIES: Record<string, Row[]> = {
  "claude: two subagents hold it, and a shell does not": [
    PROMPT,
    launch("subagent1"),
    launch("subagent2"),
    ["working", stop("subagent1", "subagent2", "shell1")],
    result("subagent1"),
    ["working", stop("subagent2", "shell1")],
    result("subagent2"),
    ["done", stop("shell1")],
  ],
  "claude: a workflow holds it": [PROMPT, ["working", stop("workflow1")], result("workflow1"), ["done", stop()]],
  "claude: a result that is still unread at the stop holds it": [
    PROMPT,
    launch("subagent1"),
    ["working", stop()],
    result("subagent1"),
    ["done", stop()],
  ],
  "claude: a result that is read in mid-turn is no queued prompt": [
    PROMPT,
    launch("subagent1"),
    result("subagent1"),
    ["done", stop()],
  ],
  "claude: a subagent's dialog outlasts the events of the others": [
    PROMPT,
    launch("subagent1"),
    ["blocked", from("subagent1", "PermissionRequest")],
    ["blocked", event("Notification", { notification_type: "permission_prompt" })],
    ["blocked", from("subagent2", "PostToolUse")],
    ["blocked", event("PostToolUse")],
    ["blocked", stop("subagent1")],
    ["working", from("subagent1", "PostToolUse")],
    result("subagent1"),
    ["done", stop()],
  ],
  "claude: a subagent's answer leaves the agent's own dialog open": [
    PROMPT,
    ["blocked", from("subagent1", "PermissionRequest")],
    ["blocked", event("PermissionRequest")],
    ["blocked", from("subagent1", "PostToolUse")],
    ["working", event("PostToolUse")],
  ],
  "claude: an agent at rest goes back to rest after a subagent's dialog": [
    ["done", stop()],
    ["blocked", from("subagent1", "PermissionRequest")],
    ["done", from("subagent1", "PostToolUse")],
  ],
  "codex: a subagent holds it from the call that starts it": [
    PROMPT,
    SPAWN,
    ["working", event("Stop")],
    ["working", from("kid", "SubagentStart")],
    ["blocked", from("kid", "PermissionRequest")],
    ["working", from("kid", "PostToolUse")],
    ["done", from("kid", "SubagentStop")],
    ["working", from("kid", "PreToolUse")],
    ["done", from("kid", "SubagentStop")],
  ],
  "opencode: a subagent holds it until its result is handled": [
    chat("the task"),
    CHILD,
    ["working", bus("session.idle", "one")],
    ["blocked", bus("permission.asked", "kid")],
    ["working", bus("permission.replied", "kid")],
    ["working", bus("session.idle", "kid")],
    chat('<task id="kid" state="completed">'),
    ["done", bus("session.idle", "one")],
  ],
  "opencode: a subagent of the conversation before does not speak for the new one": [
    chat("the task"),
    CHILD,
    ["idle", bus("session.created", "two")],
    ["idle", bus("session.status", "kid", { status: { type: "busy" } })],
  ],
  "opencode: an aborted subagent holds nothing": [
    chat("the task"),
    CHILD,
    ["working", bus("session.error", "one", { error: { name: "MessageAbortedError" } })],
    ["working", bus("session.idle", "one")],
    ["idle", bus("session.error", "kid", { error: { name: "MessageAbortedError" } })],
    ["idle", bus("session.idle", "kid")],
  ],
};

for (const [name, rows] of Object.entries(STORIES)) {
  Deno.test(name, () =>
    withStore(async (store, world) => {
      const ada = inProcess(store, world, name.split(":")[0]);
      for (const [index, [state, payload]] of rows.entries()) {
        await ada.feed(payload);
        assert.equal((await ada.record()).state, state, `row ${index + 1}`);
      }
    }));
}

Deno.test("a subagent's result belongs to the turn that waited for it", () =>
  withStore(async (store, world) => {
    const ada = inProcess(store, world);
    for (const payload of [PROMPT[1], stop("subagent1"), result("subagent1")[1]]) await ada.feed(payload);
    const { turn, message } = await ada.record();
    assert.deepEqual([turn?.prompt, message], ["the task", "the task"]);
  }));

Deno.test("a screen at rest ends the wait for a result that never came, but not for a subagent at work", () =>
  withStore(async (store, world) => {
    const ada = inProcess(store, world);
    for (const payload of [PROMPT[1], stop("subagent1")]) await ada.feed(payload);
    assert.equal(correctionFor(await ada.record(), AT_REST, world.now), undefined);
    await ada.feed(stop());
    assert.equal(correctionFor(await ada.record(), AT_REST, world.now)?.state, "done");
  }));

Deno.test("a subagent of Codex that ends with no event is judged by its transcript", () =>
  withStore(async (store, world) => {
    const ada = inProcess(store, world, "codex");
    const transcript_path = `${world.env.HOME}/kid.jsonl`;
    for (const payload of [PROMPT[1], from("kid", "SubagentStart", { transcript_path }), event("Stop")]) {
      await ada.feed(payload);
    }
    const after = async (payload: object, at = world.now + 1) => {
      const timestamp = new Date(at).toISOString();
      Deno.writeTextFileSync(transcript_path, `${JSON.stringify({ timestamp, type: "event_msg", payload })}\n`, {
        append: true,
      });
      const correction = correctionFor(await ada.record(), AT_REST, world.now);
      return correction && `${correction.state} ${correction.message}`.trim();
    };
    assert.equal(await after({ type: "task_started" }), undefined);
    assert.equal(await after({ type: "task_complete", error: {} }), "done error: a subagent failed");
    assert.equal(await after({ type: "task_complete", error: {} }, world.now - 1), "done");
    assert.equal(await after({ type: "turn_aborted" }), "idle interrupted");
    assert.equal(await after({ type: "task_started" }), undefined);
  }));
