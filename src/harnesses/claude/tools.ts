import type { Payload } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";

/** The call that one of Claude Code's tool events is about. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  return toolCall(textAt(payload, "tool_use_id"), tool, actionOf(tool, payload.tool_input));
}

function actionOf(tool: string, input: unknown): ToolAction {
  const path = textAt(input, "file_path") ?? textAt(input, "notebook_path");
  switch (tool) {
    case "Read":
    case "NotebookRead":
      return onFile("read", path);
    case "Edit":
    case "MultiEdit":
    case "NotebookEdit":
      return onFile("edit", path);
    case "Write":
      return onFile("replace", path);
    case "Bash":
      return { files: [], command: textAt(input, "command"), background: valueAt(input, "run_in_background") === true };
    default:
      return { files: [] };
  }
}
