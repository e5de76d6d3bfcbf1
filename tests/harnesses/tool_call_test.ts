import assert from "node:assert/strict";
import type { Payload } from "../../src/harnesses/harness.ts";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import type { FileUse, ToolAction, ToolCall } from "../../src/harnesses/tool_call.ts";

type Kind = keyof typeof EVENTS;

const commandHooks = (names: string[], id?: string) => (tool_name: string, tool_input: unknown): Payload[] =>
  names.map((hook_event_name) => ({ hook_event_name, cwd: "/project", tool_name, tool_input, tool_use_id: id }));

// The payloads before and after a call.
const EVENTS = {
  claude: commandHooks(["PreToolUse", "PostToolUse"], "call-1"),
  codex: commandHooks(["PreToolUse", "PostToolUse"], "call-1"),
  gemini: commandHooks(["BeforeTool", "AfterTool"]),
  opencode: (tool: string, args: unknown): Payload[] => [
    { hook: "tool.execute.before", input: { tool, callID: "call-1" }, output: { args } },
    { hook: "tool.execute.after", input: { tool, callID: "call-1", args }, output: { title: "" } },
  ],
};

// Through JSON, so that a field that is undefined counts as absent.
function eventOf(kind: Kind, payload: Payload | undefined): { call: ToolCall; failed?: boolean; shell?: boolean } {
  return JSON.parse(JSON.stringify(findHarness(kind)!.parse(payload!)!.agentEvent));
}

const one = (type: "read" | "edit" | "replace"): ToolAction => ({ files: [{ type, path: "a" }] });
const PATCH = "*** Begin Patch\n*** Delete File: /old\n*** Update File: a\n*** Move to: b\n*** End Patch";
const PATCHED: FileUse[] = [
  { type: "remove", path: "/old" },
  { type: "edit", path: "a" },
  { type: "move", path: "a", to: "b" },
];

const CALLS: Record<Kind, [tool: string, input: object, action: ToolAction][]> = {
  claude: [
    ["Read", { file_path: "a" }, one("read")],
    ["Edit", { file_path: "a" }, one("edit")],
    ["NotebookEdit", { notebook_path: "a" }, one("edit")],
    ["Write", { file_path: "a" }, one("replace")],
    ["Write", {}, { files: [] }],
    ["Bash", { command: "ls" }, { files: [], command: "ls", background: false }],
    ["Bash", { command: "ls", run_in_background: true }, { files: [], command: "ls", background: true }],
    ["mcp__remote__run", { command: "rm a", file_path: "a" }, { files: [] }],
  ],
  codex: [
    ["apply_patch", { command: PATCH }, { files: PATCHED }],
    ["Bash", { command: `cat <<EOF\n${PATCH}\nEOF` }, { files: [], command: `cat <<EOF\n${PATCH}\nEOF` }],
    ["mcp__remote__run", { command: PATCH }, { files: [] }],
  ],
  gemini: [
    ["read_file", { file_path: "a" }, one("read")],
    ["read_many_files", { include: ["src/**", "a", "b?", 7] }, one("read")],
    ["replace", { file_path: "a" }, one("edit")],
    ["write_file", { file_path: "a" }, one("replace")],
    ["run_shell_command", { command: "ls", dir_path: "src", is_background: true }, {
      files: [],
      command: "ls",
      directory: "src",
      background: true,
    }],
    ["list_directory", { dir_path: "src" }, { files: [] }],
  ],
  opencode: [
    ["read", { filePath: "a" }, one("read")],
    ["edit", { filePath: "a" }, one("edit")],
    ["write", { filePath: "a" }, one("replace")],
    ["apply_patch", { patchText: PATCH }, { files: PATCHED }],
    ["bash", { command: "ls", workdir: "src" }, { files: [], command: "ls", directory: "src" }],
    ["lsp", { filePath: "a" }, { files: [] }],
  ],
};

for (const kind of Object.keys(CALLS) as Kind[]) {
  Deno.test(`${kind} says the same of each call before and after it`, () => {
    for (const [tool, input, action] of CALLS[kind]) {
      const [before, after] = EVENTS[kind](tool, input).map((payload) => eventOf(kind, payload));
      assert.deepEqual(before!.call, { id: kind === "gemini" ? before!.call.id : "call-1", ...action }, tool);
      assert.equal(before!.shell, action.command !== undefined, tool);
      assert.deepEqual(after!.call, before!.call, tool);
      assert.ok(!after!.failed, tool);
    }
  });
}

Deno.test("calls with no id differ by tool, path, command and directory, and not by what a person may amend", () => {
  const idOf = (tool: string, input: object) => eventOf("gemini", EVENTS.gemini(tool, input)[0]).call.id;
  const ids = [
    ...CALLS.gemini.map(([tool, input]) => idOf(tool, input)),
    idOf("read_file", { file_path: "b" }),
    idOf("run_shell_command", { command: "ls" }),
    idOf("run_shell_command", { command: "pwd" }),
    idOf("run_shell_command", { command: "pwd", dir_path: "src" }),
  ];
  assert.equal(new Set(ids).size, ids.length);
  assert.equal(idOf("write_file", { file_path: "a", content: "amended" }), idOf("write_file", { file_path: "a" }));
});

Deno.test("a file tool can fail, but a command that fails may have done its work", () => {
  const failures = [
    ["claude", "Read", "Bash", { hook_event_name: "PostToolUseFailure" }],
    ["gemini", "read_file", "run_shell_command", { tool_response: { error: { type: "file_not_found" } } }],
  ] as const;
  for (const [kind, fileTool, shell, failure] of failures) {
    const failed = (tool: string) => eventOf(kind, { ...EVENTS[kind](tool, {})[1], ...failure }).failed;
    assert.deepEqual([failed(fileTool), failed(shell)], [true, false], kind);
  }
});

Deno.test("a command that was moved to the background says so at its end, under the same id", () => {
  const moves = [
    ["claude", "Bash", { backgroundTaskId: "b1" }],
    ["gemini", "run_shell_command", { llmContent: "<untrusted_context>\nCommand moved to background (PID: 7)." }],
  ] as const;
  for (const [kind, tool, tool_response] of moves) {
    const [before, after] = EVENTS[kind](tool, { command: "make" });
    const { call } = eventOf(kind, before);
    assert.deepEqual(eventOf(kind, { ...after, tool_response }).call, { ...call, background: true });
  }
});

Deno.test("a patch that Codex runs through the shell has its command's id and directory", () => {
  const nested = { cwd: "/project/src", workspace_cwd: "/project", parent_tool_use_id: "command-1" };
  for (const payload of EVENTS.codex("apply_patch", { command: PATCH })) {
    assert.equal(findHarness("codex")!.parse({ ...payload, ...nested })!.cwd, "/project");
    assert.deepEqual(eventOf("codex", { ...payload, ...nested }).call, {
      id: "command-1",
      files: [
        { type: "remove", path: "/old" },
        { type: "edit", path: "/project/src/a" },
        { type: "move", path: "/project/src/a", to: "/project/src/b" },
      ],
    });
  }
});

Deno.test("the end of a batch has no call, and an older opencode plugin gives only the id", () => {
  assert.deepEqual(eventOf("claude", { hook_event_name: "PostToolBatch" }), { type: "toolDone" });
  assert.deepEqual(eventOf("opencode", EVENTS.opencode("write", undefined)[1]).call, { id: "call-1", files: [] });
});

Deno.test("context before a tool decides nothing about permission", () => {
  for (const kind of ["claude", "codex"] as const) {
    const harness = findHarness(kind)!;
    assert.ok(harness.contextBeforeTool);
    assert.deepEqual(harness.format({ type: "context", text: "news" }, EVENTS[kind]("Bash", {})[0]!), {
      hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: "news" },
    });
  }
});
