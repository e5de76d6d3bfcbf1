import type { Payload } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";
import { lastLinesWith } from "../transcript.ts";

/** The call that one of Claude Code's tool events is about. After a `cd`, the event's directory is the new one. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  const call = toolCall(textAt(payload, "tool_use_id"), tool, actionOf(tool, payload.tool_input));
  // A command also goes to the background when it outlasts its time limit.
  return textAt(payload, "tool_response", "backgroundTaskId") ? { ...call, background: true } : call;
}

/** Whether the end of a transcript has the result of a call. */
export function hasResult(transcript: string, id: string): boolean {
  return lastLinesWith(transcript, `"tool_use_id":${JSON.stringify(id)}`).length > 0;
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
