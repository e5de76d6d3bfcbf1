import type { Payload } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";

/** The call that one of Qwen Code's tool events is about. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  return toolCall(textAt(payload, "tool_use_id"), tool, actionOf(tool, payload.tool_input));
}

function actionOf(tool: string, input: unknown): ToolAction {
  const path = textAt(input, "file_path");
  switch (tool) {
    case "read_file":
      return onFile("read", path);
    case "edit":
      return onFile("edit", path);
    case "notebook_edit":
      return onFile("edit", textAt(input, "notebook_path"));
    case "write_file":
      return onFile("replace", path);
    case "run_shell_command":
    case "monitor":
      return {
        files: [],
        command: textAt(input, "command"),
        directory: textAt(input, "directory"),
        background: tool === "monitor" || valueAt(input, "is_background") === true,
      };
    default:
      return { files: [] };
  }
}
