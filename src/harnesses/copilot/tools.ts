import type { Payload } from "../harness.ts";
import { patchUses } from "../patch.ts";
import { textAt, valueAt } from "../payload.ts";
import { type FileUse, onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";
import { joinedToolNames } from "../tool_names.ts";

// A command that outlasts its first wait goes on, and so does one that a new prompt cuts in on.
const RUNS_ON = /<command (?:with shellId: \S+ (?:moved to background|is still running)|started in)[^>]*>\s*$/;

/** The call that one of Copilot CLI's tool events is about. Its hooks get Claude Code's names for its tools. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  const action = actionOf(tool, payload.tool_input);
  const call = toolCall(undefined, tool, { ...action, files: action.files.map(withLiteralTilde) });
  const runsOn = call.command && RUNS_ON.test(textAt(payload, "tool_result", "text_result_for_llm") ?? "");
  return runsOn ? { ...call, background: true } : call;
}

/** The names of an event's tool. Only an MCP tool has a hyphen in its name. */
export function toolNames(payload: Payload): string[] {
  const name = textAt(payload, "tool_name") ?? "";
  return [name, ...joinedToolNames(name, "-")];
}

// To its file tools, `~` is the name of a directory like any other.
function withLiteralTilde(use: FileUse): FileUse {
  const literal = (path: string): string => path.replace(/^~/, "./~");
  return { ...use, path: literal(use.path), ...use.type === "move" && { to: literal(use.to) } };
}

function actionOf(tool: string, input: unknown): ToolAction {
  const path = textAt(input, "path");
  switch (tool) {
    case "Read":
      return onFile("read", path);
    case "Write":
      return onFile("replace", path);
    case "Edit":
      // OpenAI's models get `apply_patch`, whose input is the patch itself.
      return path ? onFile("edit", path) : { files: patchUses(textAt(input)) };
    case "Bash":
      return { files: [], command: textAt(input, "command"), background: valueAt(input, "mode") === "async" };
    default:
      return { files: [] };
  }
}
